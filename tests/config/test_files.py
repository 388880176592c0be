"""Files and options as people save and type them."""

import json
import re
import shutil
import unicodedata

import pytest

import tripot
from support import SAMPLES
from tripot.config import values

READERS = {
    "rules.toml": lambda file: tripot.rules("river-rats", rules=file, mode="TRÈS DUR"),
    "house-rules.toml": lambda file: tripot.solve("ruskof", rules=file),
    "experiment.toml": lambda file: tripot.run(file, out=file.with_suffix(""))["modes"],
    "position.toml": lambda file: tripot.advise(
        "river-rats", file=file, worlds=5, guide="heuristic"
    ),
    "records.jsonl": lambda file: tripot.replay(file),
}
NAMES = "normal|expert|hearts|heuristic|ruskof|free"
SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows text": lambda text: text.encode("cp1252"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "letter case": lambda text: re.sub(NAMES, lambda name: name[0].upper(), text).encode(),
}


def rows_of(name, file):
    return [{k: v for k, v in row.items() if k != "line"} for row in READERS[name](file).rows]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "mes données")


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(folder, name, way):
    (other := folder / f"été {name}").write_bytes(SAVED[way]((folder / name).read_text("utf-8")))
    assert rows_of(name, other) == rows_of(name, folder / name)


@pytest.mark.parametrize("name", READERS)
def test_a_newer_version_is_refused(folder, name):
    text = (folder / name).read_text("utf-8").replace("version = 1", "version = 9")
    (folder / name).write_text(text.replace('"version":1', '"version":9'), "utf-8")
    with pytest.raises(tripot.InputError, match="format version 9 is newer"):
        READERS[name](folder / name)


def test_the_samples_of_format_1_mean_what_they_say():
    rules = {
        row["setting"]: row["value"] for row in READERS["rules.toml"](SAMPLES / "rules.toml").rows
    }
    expected = {
        "market_size": 4,
        "jokers": 3,
        "crew_debt_limit": 4,
        "joker_kind": "push",
        "predictions.A": "quads",
    }
    assert expected.items() <= rules.items()
    best = tripot.odds("ruskof", rules=SAMPLES / "house-rules.toml").rows
    assert [(row["combination"], row["tokens"]) for row in (best[0], best[-1])] == [
        ("421", 8),
        ("221", 4),
    ]
    assert [row["agrees"] for row in tripot.replay(SAMPLES / "records.jsonl").rows] == [True] * 3
    assert (
        tripot.advise("river-rats", file=SAMPLES / "position.toml", worlds=300).rows[0]["move"]
        == "take Qs"
    )


def test_records_that_another_program_rewrote_still_replay(tmp_path):
    lines = (SAMPLES / "records.jsonl").read_text().splitlines()
    records = [json.loads(line, parse_int=float) for line in lines]
    (tmp_path / "r.json").write_text(json.dumps(records, indent=2))
    assert [row["agrees"] for row in tripot.replay(tmp_path / "r.json").rows] == [True] * 3


def test_records_retyped_with_accents_and_long_dashes_still_replay(tmp_path):
    text = (SAMPLES / "records.jsonl").read_text()
    assert "decharge" in text
    assert " - " in text
    retyped = text.replace("decharge", "décharge").replace(" - ", " \N{EN DASH} ")
    (tmp_path / "r.jsonl").write_text(retyped, "utf-8")
    assert tripot.replay(tmp_path / "r.jsonl").meta["passed"]


@pytest.mark.parametrize("name", READERS)
def test_a_code_fence_that_was_copied_along_is_named(folder, name):
    (folder / name).write_text(f"```\n{(folder / name).read_text('utf-8')}```", "utf-8")
    with pytest.raises(tripot.InputError, match="remove the lines that start with ```"):
        READERS[name](folder / name)


def test_the_sample_records_are_the_games_that_their_seeds_still_give():
    """If this fails, play has changed: raise the version of the engine or of the strategy."""
    stored = [json.loads(line) for line in (SAMPLES / "records.jsonl").read_text().splitlines()]
    played = [
        tripot.play("river-rats", seed=1).meta["record"],
        tripot.play(
            "river-rats", seed=2, strategy="learned", mode="expert", edition="plain-deck"
        ).meta["record"],
        tripot.play("ruskof", seed=3, seats="solver,greedy,random").meta["record"],
    ]
    seats = [["heuristic"] * 2, ["learned"] * 2, ["solver", "greedy", "random"]]
    assert played == [
        record | {"version": 3, "seats": own, "hints": False}
        for record, own in zip(stored, seats, strict=True)
    ]


@pytest.mark.parametrize(
    ("game", "sample"), [("river-rats", "rules.toml"), ("ruskof", "house-rules.toml")]
)
def test_printed_rules_read_back_as_the_same_rules(cli, tmp_path, game, sample):
    (tmp_path / "r.toml").write_text(
        cli(f"rules {game} --rules '{SAMPLES / sample}' --format toml").out, "utf-8"
    )
    printed, given = (
        tripot.simulate(game, rules=file, games=1, seed=1) for file in ("r.toml", SAMPLES / sample)
    )
    assert printed.meta["rules"] == given.meta["rules"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"hiden_cards = 3", 'r.toml: unknown setting "hiden_cards"; did you mean "hidden_cards"'),
        (b"jokers = 1\nJOKERS = 2", "given twice"),
        (b" \n", "is empty"),
        (b"jokers = true", "not a number"),
        (b'game = "ruskof"', 'unknown game "ruskof"'),
        (b'[modes."=1+1"]', "needs a name"),
        ("joker_kind = “push”".encode(), "straight quotes"),
        (b"open_hands = True", "write true, in small letters"),
        (b"open_hands = no # or True", "write false"),
        (rb'rules = "C:\Users\me\r.toml"', "write / in place of .*single quotes"),
        (rb'rules = "D:\games\r.toml"', "write / in place of .*single quotes"),
        (b"[modes.modes]\njokers = 1", "the name is taken"),
        (b"x = " + b"[" * 5000, "nested deeper"),
        (b"a." * 5000 + b"a = 1", "nested deeper"),
        (b"#" * 2_000_000, "larger than the limit"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_rules_file_is_refused_with_its_cause(tmp_path, content, reason):
    (tmp_path / "r.toml").write_bytes(content)
    with pytest.raises(tripot.InputError, match=reason):
        tripot.rules("river-rats", rules=tmp_path / "r.toml")


def test_a_backslash_that_toml_took_for_a_tab_is_explained():
    with pytest.raises(tripot.InputError, match="write / in place of"):
        tripot.rules("ruskof", rules="rules\test.toml")


def test_a_setting_that_a_file_gives_in_two_places_is_warned_of(cli, tmp_path):
    (tmp_path / "r.toml").write_text("expert.jokers = 1\n[modes.expert]\njokers = 3")
    _, out, err = cli("rules river-rats --rules r.toml --format toml")
    assert "\njokers = 3\n" in out
    assert "expert.jokers takes one value, so 3 replaces 1" in err


def test_commas_still_part_the_items_of_a_list():
    assert values.several("a@x=1,2.py,b@y=0.5, c=1,d=2") == [
        "a@x=1",
        "2.py",
        "b@y=0.5",
        "c=1",
        "d=2",
    ]


def test_numbers_as_people_type_them():
    assert [values.whole(text) for text in ("1e6", "1_000_000", "1 000 000", 1e6)] == [10**6] * 4
    assert [values.fraction(text) for text in ("35%", "35 %", ".35", 0.35)] == [0.35] * 4


@pytest.mark.parametrize(
    ("read", "text"),
    [("whole", "1,000"), ("whole", "10.000"), ("fraction", "0,35"), ("fraction", "35")],
)
def test_an_ambiguous_number_is_named(read, text):
    with pytest.raises(tripot.InputError, match=f'"{text}" is ambiguous'):
        getattr(values, read)(text)
