"""Makes the samples of release 1.1.0. `pinning.py` says how to run it."""

import shutil
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import numpy as np

import tripot
from release.pinning import answer, flags, write
from release.samples import BUILT_IN, names, packed, settings, without_intervals
from release.v1_1 import usage, visit

UNFINISHED = [
    {"game": "river-rats", "seats": ["human", "heuristic"], "mode": "expert"}
    | {"changes": {"rats.mole.suit": "clubs", "rats.mole.ability.hand_size": 1}}
    | {"opening": "mole-any"},
    {"game": "river-rats", "seats": ["graded", "human"], "skill": 40},
    {"game": "ruskof", "seats": ["greedy", "human"], "changes": {"pot": 9, "charge_throws": 2}},
    {"game": "dive.py", "seats": ["human", "hasty.py", "human"], "mode": "trench", "hints": True},
]


def store_weights():
    """The first layer is rounded, so that the archive packs small."""
    tripot.train("river-rats", out="weights.npz", start="shipped", games=512, seed=5)
    arrays = dict(np.load("weights.npz"))
    arrays["first"] = np.round(arrays["first"] * 16) / 16 + np.float16(0)
    np.savez_compressed("weights.npz", **arrays)


def store_studies():
    tripot.calibrate("river-rats", "rats-log.csv", save="testers.toml", games=600, seed=5)
    tripot.calibrate("dive.py", "dive-log.csv", save="divers.toml", games=600, seed=5)
    for name in ("designs", "audiences"):
        tripot.run(f"{name}.toml", out=name)
        Path(name, "data", ".lock").unlink()
    text = tripot.rules("river-rats", rules="expansion.toml").meta["rules_file"]
    Path("printed-expansion.toml").write_text(text, "utf-8")


def store_records():
    kept = {"seed": 1, "record": "records.jsonl"}
    tripot.play("river-rats", seats="graded@skill=40,learned", mode="expert", **kept)
    tripot.play("river-rats", rules="expansion.toml", order="captain-judge-clubs", **kept)
    tripot.play(
        "ruskof", seats="graded,greedy", set={"charge_throws": 2, "opening": "highest"}, **kept
    )
    tripot.play("pig", set="goal=30", **kept)
    for seed in (1, 2):
        tripot.play("bazaar.py", players=seed + 1, set="luck=0.5", seed=seed, record="bazaar.jsonl")
        tripot.play("dive.py", mode="trench", players=seed, seed=seed, record="dive.jsonl")
        with patch("builtins.input", lambda _: "1"):
            tripot.play("dive.py", seats="human,human", seed=seed, record="people.jsonl")


def store_page():
    with visit.serving() as ask:
        for deal in UNFINISHED:
            state = ask("deal", **deal)
            while state["step"] < 4:
                state = visit.go_on(ask, state)
    tables = sorted(file.stem for file in Path(f"{visit.RECORDS}.unfinished").iterdir())
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(".", Path(scratch, "copy"))),
        visit.serving() as ask,
    ):
        routes = visit.tour(ask)
        endings = {table: visit.finish(ask, table) for table in tables}
    write("routes.json", routes)
    write("endings.json", endings)


def store_answers():
    exact = [*usage.SAME_ROWS, *usage.HABITS]
    lines = [*exact, *usage.SAME_COLUMNS]
    write("answers.json", {line: answer(line, with_rows=line in exact) for line in lines})


def store_games():
    rows = {name: usage.rows_of(name, options) for name, options in usage.GAMES.items()}
    for name, options in usage.SHARED_GAMES.items():
        rows[name] = usage.rows_of(usage.SHARED / name, options)
    write("games.json", {name: packed(without_intervals(each)) for name, each in rows.items()})


def store_surface():
    rules = {game: settings(game) for game in (*BUILT_IN, "pig", "shut-the-box", "lighthouse")}
    write("surface.json", {"flags": flags(), "names": names(usage.MODULES), "settings": rules})


if __name__ == "__main__":
    store_weights()
    store_studies()
    store_records()
    store_page()
    store_answers()
    store_games()
    store_surface()
