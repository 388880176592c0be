"""Makes the samples of release 1.0.0. `pinning.py` says how to run it."""

import json
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import tripot
from release.pinning import answer, flags, write
from release.samples import BUILT_IN, names, settings
from release.v1_0 import usage
from tripot.running.store import Store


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
    for game, file in zip(BUILT_IN, ("rules.toml", "house-rules.toml"), strict=True):
        text = tripot.rules(game, rules=file).meta["rules_file"]
        Path(f"printed-{file}").write_text(text, "utf-8")
    for seed, mode in enumerate(("intro", "normal", "advanced", "expert")):
        table = {"mode": mode, "players": seed + 1, "seed": seed, "record": "records.jsonl"}
        tripot.play("river-rats", **table, edition="plain-deck" if seed % 2 else "retail")
        tripot.play("river-rats", **table, rules="rules.toml", set="club_ability_size=1")
    for rules in ({}, {"rules": "house-rules.toml"}):
        tripot.play("ruskof", seats="solver,greedy,random", seed=1, record="records.jsonl", **rules)


def main():
    store_files()
    lines = [*usage.SAME_ROWS, *usage.SAME_COLUMNS, *usage.ON_A_CLUSTER]
    write("answers.json", {line: answer(line, with_rows=line in usage.SAME_ROWS) for line in lines})
    measures = {
        game: list(dict.fromkeys(row["measure"] for row in rows))
        for game in BUILT_IN
        for rows in [tripot.simulate(game, table="tallies", games=1, seed=1).rows]
    }
    seeded = {
        json.dumps(each): usage.digests(each, measures[each["game"]]) for each in usage.SEEDED
    }
    write("games.json", {"measures": measures, **seeded})
    rules = {game: settings(game) for game in BUILT_IN}
    write("surface.json", {"flags": flags(), "names": names(usage.MODULES), "settings": rules})


if __name__ == "__main__":
    main()
