"""Makes the samples of a release. Run it with that release installed, in the samples' folder.

A release's samples are never made again: they stand for what its users hold.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import usage

import tripot
from tripot.running.store import Store

GAMES = ("river-rats", "ruskof")


def store_files():
    for name in ("rats", "bar", "networks", "doubtful"):
        tripot.run(f"{name}.toml", out=name, semicolons=name == "bar")
    add = Store.add

    def stop_midway(self, job, games, tally, *, whole):
        add(self, job, games, tally, whole=whole)
        if games.start > 1000:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt), patch.object(Store, "add", stop_midway):
        tripot.run("stopped.toml", out="stopped", workers=1)
    for lock in Path().glob("*/data/.lock"):
        lock.unlink()
    for game, file in zip(GAMES, ("rules.toml", "house-rules.toml"), strict=True):
        text = tripot.rules(game, rules=file).meta["rules_file"]
        Path(f"printed-{file}").write_text(text, "utf-8")
    for seed, mode in enumerate(("intro", "normal", "advanced", "expert")):
        table = {"mode": mode, "players": seed + 1, "seed": seed, "record": "records.jsonl"}
        tripot.play("river-rats", **table, edition="plain-deck" if seed % 2 else "retail")
        tripot.play("river-rats", **table, rules="rules.toml", set="club_ability_size=1")
    for rules in ({}, {"rules": "house-rules.toml"}):
        tripot.play("ruskof", seats="solver,greedy,random", seed=1, record="records.jsonl", **rules)


def answer(line):
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-P", "-m", "tripot", *shlex.split(line), "--format=json"]
        copy = shutil.copytree(".", Path(scratch, "copy"))
        result = json.loads(subprocess.check_output(command, cwd=copy))
    columns = list(dict.fromkeys(name for row in result["rows"] for name in row))
    rows = [[row.get(name) for name in columns] for row in result["rows"]]
    return {"columns": columns, **({"rows": rows} if line in usage.SAME_ROWS else {})}


def write(file, table):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    Path(file).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    store_files()
    lines = [*usage.SAME_ROWS, *usage.SAME_COLUMNS, *usage.ON_A_CLUSTER]
    write("answers.json", {line: answer(line) for line in lines})
    measures = {
        game: list(dict.fromkeys(row["measure"] for row in rows))
        for game in GAMES
        for rows in [tripot.simulate(game, table="tallies", games=1, seed=1).rows]
    }
    seeded = {
        json.dumps(each): usage.digests(each, measures[each["game"]]) for each in usage.SEEDED
    }
    write("games.json", {"measures": measures, **seeded})
    settings = {
        game: {row["setting"]: [row["value"], row["range"]] for row in tripot.rules(game).rows}
        for game in GAMES
    }
    write("surface.json", {"flags": usage.flags(), "names": usage.names(), "settings": settings})


if __name__ == "__main__":
    main()
