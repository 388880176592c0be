import copy
import json
import shutil
import subprocess
import sys

import pytest

import tripot
from support import SAMPLES
from tripot.reporting.figures.charts import charts_of
from tripot.reporting.prose.sentences import sentences_of
from tripot.reporting.storage.stored import read_study
from tripot.reporting.tables.text import to_text

STUDIES = sorted(SAMPLES.glob("**/data/*.json"))
GONE = object()


def name_of(file):
    return f"{file.parent.parent.name}/{file.stem}"


@pytest.mark.parametrize("file", STUDIES, ids=name_of)
def test_a_stored_study_keeps_every_key_and_value(file):
    result, written = read_study(file).result, json.loads(file.read_text("utf-8"))
    assert (result.meta, result.rows) == (written["meta"], written["rows"])


def test_a_report_on_the_releases_folders_has_their_games_words_and_loads_no_engine(tmp_path):
    folders = [str(SAMPLES / "1.0.0" / name) for name in ("rats", "bar")]
    code = f"import sys, tripot; tripot.report(*{folders}, out='a.html'); print(list(sys.modules))"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "'numba'" not in run.stdout
    assert "<h1>River Rats and Ruskof: a balance study</h1>" in page
    assert "Rat order" in page


def test_the_sample_of_format_2_is_told_in_its_own_words(tmp_path):
    page = tripot.report(SAMPLES / "folder-2", out=tmp_path / "a.html").read_text("utf-8")
    assert "<h1>Mine: a balance study</h1>" in page
    assert "ended within 1 move." in page


def places(value, path=()):
    """Every key of every table, and the first and last item of every list."""
    keys = {0, len(value) - 1} if isinstance(value, list) and value else ()
    for key in value if isinstance(value, dict) else keys:
        yield (*path, key)
        if key not in ("rules", "strategies") or "options" in path:
            yield from places(value[key], (*path, key))


def damaged(table, path, value):
    table = copy.deepcopy(table)
    inner = table
    for key in path[:-1]:
        inner = inner[key]
    if value is GONE:
        del inner[path[-1]]
    else:
        inner[path[-1]] = value
    return table


def problem_with(file):
    try:
        result = read_study(file).result
    except tripot.InputError as error:
        return str(error)
    assert to_text(result)
    sentences_of(result)
    charts_of(result)
    return None


@pytest.mark.parametrize("file", [f for f in STUDIES if f.stem != "own"], ids=name_of)
def test_any_damage_is_one_clear_line_or_does_no_harm(file, tmp_path, monkeypatch):
    for mark in ("curves", "dots", "heat_map"):
        monkeypatch.setattr(f"tripot.reporting.figures.drawing.{mark}", lambda *_, **__: None)
    table, copied, refused = json.loads(file.read_text("utf-8")), tmp_path / "a.json", 0
    for path in places(table):
        for value in (GONE, None, "x", -1, [[]]):
            copied.write_text(json.dumps(damaged(table, path, value)))
            if problem := problem_with(copied):
                assert problem.startswith(str(copied)), path
                assert "\n" not in problem
                refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"labels": [', '"labels": ["colour", ', 'a row has no "colour"'),
        ('"kind": "sweep"', '"kind": "odds"', '"kind" names no study'),
        ('"seconds": ', '"seconds": NaN, "x": ', "Out of range float"),
        ('"notes": []', '"notes": ["\\ud800"]', "surrogates"),
    ],
)
def test_a_report_names_the_damage(cli, tmp_path, old, new, cause):
    file = shutil.copytree(SAMPLES / "folder", tmp_path / "kept") / "data/pot.json"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    status, _, err = cli("report kept")
    assert (status, len(err.splitlines())) == (2, 1)
    assert "pot.json is damaged" in err
    assert cause in err
