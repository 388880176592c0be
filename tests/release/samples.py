"""What the tests of every release share. It uses the public names alone."""

import inspect
import json
import shlex

import pytest

import tripot

BUILT_IN = ("river-rats", "ruskof")


def stored_rows(folder):
    files = (folder / "data").glob("*.json")
    return {file.stem: json.loads(file.read_text("utf-8"))["rows"] for file in files}


def holds(rows, old_rows):
    """Later releases may add columns."""
    kept = [{name: row[name] for name in old} for row, old in zip(rows, old_rows, strict=True)]
    return kept == [pytest.approx(old) for old in old_rows]


def without_intervals(rows):
    """An interval that was too narrow may be corrected. The games behind it stay."""
    return [{k: v for k, v in r.items() if not k.endswith(("_low", "_high"))} for r in rows]


def packed(rows):
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return {"columns": columns, "rows": [[row.get(name) for name in columns] for row in rows]}


def unpacked(table):
    return [dict(zip(table["columns"], values, strict=True)) for values in table["rows"]]


def check_folder(name, old):
    """It opens with these rows, and its report tells of every study."""
    frames = tripot.load(name)
    assert set(frames) == set(old)
    for study, frame in frames.items():
        assert holds(frame.replace({float("nan"): None}).to_dict("records"), old[study])
    page = tripot.report(name).read_text("utf-8")
    assert page.count('<h2 id="study-') == len(old) <= page.count("<li>")


def untyped(flags, lines):
    """The flags that none of these command lines tries. The tests add `--format` themselves."""
    typed = [(line, {"--format", *shlex.split(line)}) for line in lines]
    return [
        (command, flag)
        for command, own in flags.items()
        for flag in own
        if not any(line.startswith(command) and flag in words for line, words in typed)
    ]


def names(modules):
    """Each public name, with its arguments or members."""

    def parts(thing):
        if inspect.isclass(thing):
            return [name for name in vars(thing) if name[0] != "_" and name != "private"]
        return list(inspect.signature(thing).parameters) if callable(thing) else []

    return {
        f"{module.__name__}.{name}": parts(getattr(module, name))
        for module in modules
        for name in module.__all__
    }


def settings(game):
    return {row["setting"]: [row["value"], row["range"]] for row in tripot.rules(game).rows}


def check_surface(surface, modules):
    now = names(modules)
    for name, parts in surface["names"].items():
        assert set(parts) <= set(now[name]), name
    for game, old in surface["settings"].items():
        now = settings(game)
        assert {name: now[name] for name in old} == old
