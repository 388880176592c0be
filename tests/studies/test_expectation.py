"""Checks in a batch: `--expect`, and a sweep that is stopped."""

import pandas as pd
import pytest

import tripot
from modelled import play_by
from tripot.running.runner import _Run

LINE = "simulate river-rats --seed 1 --expect"
RATES = {"intro": 0.75, "normal": 0.6, "advanced": 0.3, "expert": 0.1}


@pytest.fixture
def played(monkeypatch):
    return play_by(monkeypatch, lambda strategy, mode, changes: RATES[mode])


@pytest.mark.parametrize(
    "text",
    [
        "normal=55..65%",
        "Normal=55%..65%",
        "normal=0.55..0.65",
        "'normal = 55 to 65 %'",
        "normal=55%..",
    ],
)
def test_a_range_that_holds_passes_however_it_is_written(cli, played, text):
    status, out, _ = cli(f"{LINE} {text}")
    assert status == 0 and "as expected" in out and "expert" not in out


def test_it_says_which_line_failed_and_stops_as_soon_as_that_is_clear(cli, played):
    status, out, _ = cli(f"{LINE} normal=55..65% --expect easy=..50% --players 2,3")
    failures = [line for line in out.splitlines() if line.startswith("Failed")]
    assert status == 1 and len(failures) == 2 and "mode=intro players=3" in failures[1]
    assert max(job.games.stop for job in played if job.case.labels["mode"] == "intro") < 100


def test_an_interval_that_is_not_wholly_inside_fails_at_the_cap(cli, played):
    status, out, _ = cli(f"{LINE} normal=60..70% --games 300")
    assert status == 1 and "not shown to be within" in out and "3,600" in out


def test_a_rate_on_the_edge_seldom_gets_a_verdict_wherever_it_stops(played):
    options = {"expect": "normal=60..70%", "order": "clubs-hearts", "games": 400_000, "seed": 1}
    rows = [tripot.simulate("river-rats", **options).rows[0] for _ in range(200)]
    assert sum(not row["ci_low"] <= 0.6 <= row["ci_high"] for row in rows) <= 14


def test_an_experiment_file_fails_the_run_and_is_reported(cli, tmp_path):
    study = '[[study]]\nname = "{}"\ngame = "ruskof"\nmeasure = "mean_rounds"\nexpect = "{}"\n'
    (tmp_path / "a.toml").write_text(study.format("fair", "10..30") + study.format("short", "..5"))
    status, out, _ = cli("run a.toml --out kept")
    assert status == 1 and "short: Failed" in out and "fair: Failed" not in out
    assert "not as expected" in tripot.report(tmp_path / "kept").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("normal=60%", "no range"),
        ("normal=55..65", "write 55%"),
        ("normal=65..55%", "upwards"),
        ("norml=55..65%", '"normal"'),
        ("normal=55..65% --mode expert", "not among the modes"),
        ("normal=1..2%,normal=3..4%", "two ranges"),
        ("55..65% --table lengths", "own table"),
    ],
)
def test_a_slip_is_refused_with_its_cause(cli, text, cause):
    status, _, err = cli(f"{LINE} {text}")
    assert status == 2 and cause in err


def test_a_stopped_sweep_writes_the_rows_that_it_has(tmp_path, monkeypatch):
    options = {"vary": "pot=5..12", "games": 500, "seed": 1, "workers": 1, "out": tmp_path}
    collect = _Run._collect

    def stopping(run, chunk):
        if sum(each is not None for each in run.kept) == 3:
            raise KeyboardInterrupt
        collect(run, chunk)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(_Run, "_collect", stopping)
        tripot.sweep("ruskof", **options)
    so_far = pd.read_csv(tmp_path / "sweep.unfinished.csv")
    assert len(so_far) == 3 and so_far["unfinished"].all()
    assert not (tmp_path / "sweep.csv").exists()
    whole = tripot.sweep("ruskof", **options).to_frame().set_index("pot")
    assert list(whole["losses"][so_far["pot"]]) == list(so_far["losses"])
    assert not (tmp_path / "sweep.unfinished.csv").exists()
