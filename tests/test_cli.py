import json
import os
import subprocess
import sys

import pytest
import typer

import tripot
from support import process
from tripot.cli.commands import app


def test_help_imports_neither_numba_nor_pandas():
    command = [sys.executable, "-X", "importtime", "-m", "tripot", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not {"numba", "pandas"} & imported


def test_every_command_is_a_public_function():
    commands = {
        each.name or each.callback.__name__
        for each in [*app.registered_commands, *app.registered_groups]
    }
    assert commands == {name for name in tripot.__all__ if name.islower() and name[0] != "_"} - {
        "load"
    }


def test_a_hand_against_another(cli):
    rows = json.loads(cli("hand A♥️ 10h jh,qh joker 2c --vs 2c2d2h3s3d --format json").out)["rows"]
    assert [(row["category"], row["best"]) for row in rows] == [
        ("straight-flush", "Ah Kh Qh Jh Th"),
        ("full-house", "2h 2d 2c 3s 3d"),
    ]
    assert rows[0]["value"] > rows[1]["value"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hand Ah Kh Qh Jh Ah", '"Ah" is there twice'),
        ("hand Ah Kh", "at least five"),
        ("simulate poker", 'unknown game "poker"'),
        ("simulate river-rats --mode exprt", 'did you mean "expert"'),
        ("simulate river-rats --set exprt.jokers=3", 'did you mean "expert"'),
        ("simulate river-rats --set jokers", "NAME=VALUE"),
        ("simulate river-rats --order hearts-hearts", "two different suits"),
        ("simulate river-rats --crew hearts,hearts", "a different Ace"),
        ("simulate river-rats --players 5", "1 to 4 players"),
        ("simulate river-rats --games 0", "games must be from 1"),
        ("simulate river-rats --games 1e30", "games must be from 1"),
        ("simulate river-rats --seed -1", "seed must be from 0"),
        ("simulate river-rats --by colour", 'unknown column "colour"'),
        ("simulate river-rats --format xml", 'unknown format "xml"'),
        ("simulate river-rats --strategy heuristic@mistake=0.1", 'did you mean "mistakes"'),
        ("simulate river-rats --strategy absent.py", "cannot read absent.py"),
        ("simulate river-rats --rules .", "cannot read ."),
        ("simulate ruskof --mode expert", 'no option "mode"'),
        ("simulate ruskof --seats once,once --players 3", "takes the place of"),
        ("simulate ruskof --precision 5", "ambiguous"),
        ("simulate ruskof --strategy greedy@mistakes=0,1", 'comma in "0,1"'),
        ("simulate ruskof --strategy once@mistakes=0.1@Mistakes=0.2", "given twice"),
        ("balance river-rats --target normal=0,6,expert=0,1", "as in 0.6"),
        ("compare ruskof", "--vs NAME=VALUE or --ablate"),
        ("compare ruskof --vs pot=9 --seat 3", "no seat 3"),
        (
            "sweep river-rats --vary jokers=0..8 --vary hand_size=1..8 --vary face_up_cards=1..99",
            "the limit is 50,000",
        ),
        ("sweep ruskof --vary pot=1..999999999999", "at most 100,000"),
        ("sweep river-rats --vary market_size=5..7", "market_size=7: market_size (7) is above"),
        ("balance river-rats --target 35", "write 35% or 0.35"),
        ("balance river-rats --target 0.3 --trials 1e6", "trials must be from 1 to 10,000"),
        ("balance river-rats --target 0.3 --save no/where.toml", "its folder is missing"),
        ("replay absent.jsonl", "cannot read"),
        ("report .", "not a result folder"),
        ("run absent.toml --out x", "cannot read"),
        ("odds river-rats", '"rat" is missing'),
        ("advise ruskof --tokens 10,11 --dice 427", "not three dice"),
        ("simulate ruskof --gmes 3", "No such option"),
    ],
)
def test_bad_input_gets_its_cause_and_exit_2(cli, line, cause):
    status, out, err = cli(line)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_users_text_stays_text_in_a_spreadsheet(cli, tmp_path):
    (tmp_path / "=1+1.py").write_text("def choose(view):\n    return view.moves[0]")
    out = cli("simulate ruskof --strategy =1+1.py@compiled=no --games 1 --format csv").out
    assert out.splitlines()[1].startswith("2,1,'=1+1.py")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX locale")
def test_names_with_accents_work_in_an_ascii_locale(tmp_path):
    study = '[[study]]\nname = "été"\ngame = "ruskof"\nrules = "règles.toml"\ngames = 10'
    (tmp_path / "study.toml").write_text(study, "utf-8")
    (tmp_path / "règles.toml").write_text("pot = 11")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = process("run", tmp_path / "study.toml", "--out", tmp_path / "out", env=plain)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out" / "été.csv").exists()


def test_every_public_name_is_listed_and_none_is_imported_before_its_use():
    program = "import sys, tripot; print(*dir(tripot), *sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    names = set(done.stdout.decode().split())
    assert set(tripot.__all__) <= names
    assert not {"pydantic", "tripot.api"} & names
    assert all(getattr(tripot, name) for name in tripot.__all__)
    assert not hasattr(tripot, "simulat")


def test_numba_switched_off_gets_one_line():
    done = process("hand", "Ah Kh Qh Jh Th", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "unset NUMBA_DISABLE_JIT" in line) == (1, True)


@pytest.mark.parametrize("function", ["report", "load"])
def test_a_result_in_place_of_a_folder_is_explained(function):
    with pytest.raises(tripot.InputError, match='not a Result; give the study out="DIR"'):
        getattr(tripot, function)(tripot.rules("ruskof"))


def test_repeated_targets_are_joined(cli, monkeypatch):
    asked = {}

    def balance(game, **options):
        asked.update(options)
        return tripot.rules(game)

    monkeypatch.setattr(tripot, "balance", balance)
    assert cli("balance river-rats --target normal=0.6 --target expert=0.1").err == ""
    assert asked == {"target": "normal=0.6,expert=0.1"}


def test_a_repeated_option_keeps_its_last_value_and_warns_only_if_they_differ(cli):
    _, out, err = cli("rules ruskof --edition house --edition=classic --format csv --format csv")
    assert "values.421,10," in out
    assert [line for line in err.splitlines() if "Warning" in line] == [
        "Warning: --edition takes one value, so classic replaces house."
    ]


def commands(command=None, words=""):
    command = command or typer.main.get_command(app)
    inner = getattr(command, "commands", None)
    if inner is None:
        return {words.strip(): command}
    return {k: v for name in inner for k, v in commands(inner[name], f"{words} {name}").items()}


@pytest.mark.parametrize("words", commands())
def test_no_command_drops_the_value_of_a_repeated_option_unsaid(cli, words):
    options = [p for p in commands()[words].params if p.param_type_name == "option"]
    single = {p.opts[0]: p.nargs for p in options if not (p.multiple or p.is_flag)}
    twice = [f"{flag}{f' {value}' * count}" for flag, count in single.items() for value in "ab"]
    err = cli(f"{words} {' '.join(twice)} --help").err
    assert [line.split()[1] for line in err.splitlines()] == list(single)
    assert single


def test_an_option_in_two_spellings_is_refused():
    with pytest.raises(tripot.InputError, match='"games" is given twice'):
        tripot.simulate("ruskof", games=1, Games=2)


@pytest.mark.parametrize("line", ["rules {}", "odds {} --combination 421", "strategies {}"])
def test_421_is_ruskof(cli, line):
    assert cli(line.format("421"))[:2] == (0, cli(line.format("ruskof")).out)


@pytest.mark.parametrize(
    "words", [words for words in commands() if " " in words and ".py" not in words]
)
def test_the_help_of_a_games_own_command_speaks_of_that_game_alone(cli, words):
    said = cli(f"{words} --help").out.lower()
    ruskof = words.endswith("ruskof")
    assert ("classic" if ruskof else "plain-deck") in said
    for foreign in ("retail", "plain-deck", "mode") if ruskof else ("classic", "ruskof"):
        assert foreign not in said


def test_the_help_of_a_designers_train_speaks_of_no_built_in_game(cli):
    said = cli("train FILE.py --help").out.lower()
    assert "your own game" in said
    for foreign in ("retail", "plain-deck", "classic", "ruskof"):
        assert foreign not in said
