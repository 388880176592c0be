"""The manual is where the help says, and it explains every command, column and measure."""

import json
import re
from pathlib import Path

import pytest
import typer

import tripot
from support import ROOT, SAMPLES
from tripot.cli import manual
from tripot.cli.commands import app
from tripot.game.registry import find_game
from tripot_evaluators.cards import HAND_NAMES

DOCS = ROOT / "docs"
COMMANDS = sorted(typer.main.get_command(app).commands)
RATS = "river-rats --strategy naive --mode normal --games 2"
BALANCE = "balance river-rats --strategy naive --target 10% --tolerance 20% --games 2 --seed 1"
TABLES = [
    f"simulate {RATS} --set rats_to_beat=4",
    f"simulate {RATS} --table rounds",
    f"simulate {RATS} --table tallies --by crew",
    f"simulate {RATS} --table lengths --by ace",
    f"simulate {RATS} --table losses",
    f"simulate {RATS} --expect ..50%",
    "simulate pig --games 2",
    "simulate pig --games 2 --table lengths",
    "simulate yacht@compiled=no --games 2 --table scores",
    "simulate yacht@compiled=no --games 2",
    "play river-rats",
    "play ruskof",
    "play pig",
    f"replay {SAMPLES.as_posix()}/records.jsonl",
    "odds river-rats --rat Ks,2c,7d,9s,Jd --hand Qh,Qd,Qs,5c,8c",
    "odds ruskof",
    f"advise river-rats {SAMPLES.as_posix()}/position.toml --guide naive --worlds 1",
    "advise ruskof --tokens 8,13 --dice 641",
    "solve ruskof",
    "hand Ah,Kh,Qh,Jh,Th --vs 2c,2d,2h,3s,3d",
    "run study.toml --dry-run",
    "run study.toml --out kept",
    "rules ruskof",
    "games",
    "games --check faulty.py",
    "strategies ruskof",
    "simulate ruskof --games 2 --by starts,position,tokens",
    "solve ruskof --card",
    "compare ruskof --vs pot=9 --games 2 --stop-early",
    f"compare {RATS} --vs rats_to_beat=1",
    f"{BALANCE} --vary jokers=1,2 --even orders --confirm naive --weak naive --strong none",
    f"{BALANCE} --vary jokers=1,2 --worst-order 40% --weak none --strong none",
    "calibrate river-rats log.csv --games 50",
    f"simulate river-rats --audience {SAMPLES.as_posix()}/audience.toml --games 1",
    "checkup ruskof --strategy once --games 20 --topic length,seats",
    "habits ruskof --strategy greedy --games 2",
]
PIGS_TALLY = "busts"
TRAINING = "train river-rats --out mine.npz --games 100"
FILES = {
    "study.toml": '[[study]]\nname = "a"\ngame = "ruskof"\ngames = 2',
    "log.csv": "players,mode,result,rounds\n2,normal,won,8",
    "faulty.py": (ROOT / "sim/tripot/examples/pig.py").read_text("utf-8").replace("(6)", "(0)"),
}


EXPLAINED = set(re.findall(r"`(\w+)`", (DOCS / "columns.md").read_text("utf-8")))


@pytest.mark.parametrize(
    "line",
    [*TABLES, pytest.param(TRAINING, marks=pytest.mark.slow)],
    ids=lambda text: " ".join(text.split()[:2]),
)
def test_every_column_is_explained(cli, line):
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    found = json.loads(cli(f"{line} --format json").out)
    meta = found["meta"]
    tables = [meta.get(key, []) for key in ("pooled", "members", "before", "ladder", "demands")]
    tables += [found["rows"], *(sheet["rows"] for sheet in meta.get("sheets", ()))]
    columns = {name for rows in tables for row in rows for name in row}
    known = EXPLAINED | {*meta.get("varied", ()), PIGS_TALLY}
    assert found["rows"]
    assert {
        name for name in columns - known if re.sub("_(low|high)$", "", name) not in known
    } == set()


def test_every_command_that_gives_a_table_has_its_columns_checked():
    checked = {line.split()[0] for line in (*TABLES, TRAINING)}
    assert set(COMMANDS) - checked == {"report", "serve", "sweep"}  # A sweep has simulate's.


@pytest.mark.parametrize("game", ["river-rats", "ruskof"])
def test_every_measure_is_explained(game):
    hands = "|".join(name.replace("-", "_") for name in HAND_NAMES)
    known = EXPLAINED
    for name in find_game(game).measures:
        name = re.sub(rf"_(with|to)_({hands})$", r"_\1_flush", name)
        assert name in known or re.sub(r"^(won|lost)_with_|rat_round_win_rate$", "", name) in known


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_is_listed_and_its_help_names_a_page_about_it(cli, command):
    assert f"| `{command}" in (DOCS / "commands.md").read_text("utf-8")
    page = Path(cli(f"{command} --help").out.splitlines()[-1].strip())
    assert f"tripot {command}" in page.read_text("utf-8")


def test_the_help_names_an_index_of_every_page(cli):
    index = Path(cli("--help").out.splitlines()[-1].strip())
    linked = re.findall(r"\]\(([\w-]+\.md)\)", index.read_text("utf-8"))
    assert {*linked, index.name} == {page.name for page in DOCS.glob("*.md")}


def test_an_installed_package_points_at_its_own_pages(tmp_path, monkeypatch):
    (tmp_path / "tripot" / "docs").mkdir(parents=True)
    monkeypatch.setattr(tripot, "__file__", str(tmp_path / "tripot" / "__init__.py"))
    assert manual.folder() == tmp_path / "tripot" / "docs"


def test_the_manual_is_short_and_links_to_nothing_that_is_not_installed():
    text = " ".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    assert len(text.split()) < 30_000
    assert "](../" not in text
