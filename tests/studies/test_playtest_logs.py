import json
import re
import zipfile

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

import tripot
from support import ROOT, SAMPLES, write_records
from tripot.game.options import RulesOptions
from tripot.game.registry import find_game
from tripot.studies.calibrate.curves import every_grade
from tripot.studies.calibrate.log import Log

ROWS = [
    ["players", "mode", "order", "result", "rounds", "group"],
    [3, "normal", "clubs-hearts", "won", 7, "Club"],
    [1, "advanced", "diamonds", "lost", 3, "Club"],
    [2, "intro", "", "unfinished", "", ""],
    [4, "expert", "", "lost", "", "Family"],
]
GAMES = [
    (3, "normal", ("clubs", "hearts"), True, 7, "Club"),
    (1, "advanced", ("diamonds",), False, 3, "Club"),
    (4, "expert", (), False, None, "Family"),
]
FRENCH = (
    "sep=;\r\nEssais\r\n\r\n"
    "Notes;Nb de joueurs;Difficulté;1er Rat;2e Rat;Résultat (G/P);Manches;Groupe;\r\n"
    '"long; très\r\nlong";3 joueurs;NORMAL;Trèfle;roi de cœur;Victoire !;7,0;Club;\r\n'
    ";solo;Avancé ;carreau;?;défaite;3 manches;CLUB;\r\n;;;;;;;;\r\nseconde soirée;;;;;;;;\r\n"
    ";2;Découverte;;;pas terminée;;;\r\n;4;expert;-;;0;;Family\r\nTotal;10;;;;1;10\r\n"
)


def read(path, game="river-rats", **options):
    game = find_game(game)
    return Log(game, path, RulesOptions.of(options), every_grade(game))


def games(log):
    return [(t.players, t.mode, lot, *rest) for (t, lot), *rest, _score in log.playtests]


def written(path, rows, separator=","):
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    return path


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.active.append(["How to fill this in"])
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("separator", ",;\t|")
def test_any_usual_separator_is_found(tmp_path, separator):
    log = read(written(tmp_path / "log.txt", ROWS, separator))
    assert (games(log), log.source.left_out) == (GAMES, {"unfinished": 1})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_log_typed_in_french_has_the_same_games(tmp_path, encoding):
    (tmp_path / "log.csv").write_bytes(FRENCH.encode(encoding))
    log = read(tmp_path / "log.csv")
    assert (games(log), log.source.left_out) == (GAMES, {"unfinished": 1})
    assert list(log.source.passed_over) == ["Notes"]


def test_the_outside_log_is_the_same_clean_and_as_typed():
    folder = ROOT.parent / "shared" / "playtests"
    if not folder.exists():
        pytest.skip("the logs are not here")
    clean, typed = read(folder / "clean.csv"), read(folder / "typed-in-french.csv")
    assert games(clean) == games(typed)
    assert [game[3] for game in games(clean)] == [True, False, False, True, False]
    assert typed.source.left_out == {"unfinished": 1}


def test_a_workbook_gives_the_games_of_every_sheet_that_is_a_log(tmp_path):
    book = workbook([["Tests"], [], *ROWS[:3]], [ROWS[0], *ROWS[3:]], ROWS)
    book.worksheets[1].merge_cells("F4:F5")
    book.worksheets[3].sheet_state = "hidden"
    book.save(tmp_path / "log.xlsx")
    assert games(read(tmp_path / "log.xlsx")) == GAMES


def test_an_ods_file_has_the_same_games(tmp_path):
    book, table = OpenDocumentSpreadsheet(), Table(name="Log")
    for row in ROWS:
        table.addElement(line := TableRow())
        for value in row:
            kind = {"valuetype": "float", "value": value} if isinstance(value, int) else {}
            line.addElement(cell := TableCell(**kind or {"valuetype": "string"}))
            cell.addElement(P(text=str(value)))
    book.spreadsheet.addElement(table)
    book.save(str(tmp_path / "log.ods"))
    assert games(read(tmp_path / "log.ods")) == GAMES


def test_a_whole_game_is_never_taken_for_a_remark(tmp_path):
    rows = [[group, 2, "normal", "won"] for group in ("Average players", "# 2", "Group")]
    path = written(tmp_path / "log.csv", [["group", "players", "mode", "result"], *rows])
    assert [each.group for each in read(path).playtests] == [row[0] for row in rows]


def test_a_row_has_its_own_rules_file_or_else_the_options(tmp_path):
    (tmp_path / "wide.toml").write_text("market_size = 4")
    (tmp_path / "same.toml").write_text("market_size = 2")
    rows = [[2, "normal", "won", file] for file in ("wide.toml", "", "same.toml")]
    path = written(tmp_path / "log.csv", [["players", "mode", "result", "rules"], *rows])
    tables = [each.condition.variation for each in read(path, rules={"market_size": 2}).playtests]
    assert [table.cases[0].rules.market_size for table in tables] == [4, 2, 2]
    assert tables[1] is tables[2]


def test_a_first_rat_alone_stands_for_the_orders_that_start_with_it(tmp_path):
    conditions = [each.condition for each in read(written(tmp_path / "a.csv", ROWS)).playtests]
    assert [len(table.cases_for(lot)) for table, lot in conditions] == [1, 3, 12]


def test_only_the_records_of_people_who_took_no_hints_are_fitted(tmp_path):
    asked = {"order": "spades-clubs", "mode": "advanced", "set": "market_size=4", "seed": 1}
    told = tripot.play("river-rats", **asked)
    record = {key: value for key, value in told.meta["record"].items() if key != "seats"}
    people = record | {"seats": ["human", "human"], "hints": False}
    others = [people | {"hints": True}, people | {"seats": ["human", "heuristic"]}]
    log = read(write_records(tmp_path / "games.jsonl", people, *others, record))
    won = record["result"] == "win"
    assert games(log) == [(2, "advanced", ("spades", "clubs"), won, len(told.rows), "")] * 2
    assert log.playtests[0].condition.variation.cases[0].rules.market_size == 4
    assert (log.source.left_out, log.source.unsigned) == ({"with_hints": 1, "with_bots": 1}, 1)


def test_the_records_of_your_own_game_give_its_results(tmp_path):
    bots = ("careful", "careful@mistakes=1")
    told = [tripot.play("lighthouse", mode="calm", strategy=bot, seed=1) for bot in bots]
    records = [each.meta["record"] | {"seats": ["human"] * 2} for each in told]
    log = read(write_records(tmp_path / "games.jsonl", *records), "lighthouse")
    results = [playtest.won for playtest in log.playtests]
    assert results == ["The game is won" in str(each) for each in told]
    assert set(results) == {True, False}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,normal,,won", "for 1 to 4 players, not 7"),
        ("Ann and Bo,normal,,won", "players: "),
        (",normal,,won", '"players" is empty'),
        ("2,,,won", '"mode" is empty'),
        ("2,nromal,,won", 'did you mean "normal"'),
        ("2,normal,,almost", 'unknown result "almost"'),
        ("2,normal,,-1", 'unknown result "-1"'),
        ("2,normal,hearts-hearts,won", "different suits"),
        ("2,normal,harts,won", 'did you mean "hearts"'),
        ("2,normal,,won,2.5", "rounds: "),
        ("2,normal,,won,,gone.toml", "cannot read"),
        ('2,normal,,"won\n2,normal,,won', "quotes do not match"),
    ],
)
def test_a_row_that_cannot_be_read_is_named_with_its_cause(tmp_path, row, cause):
    (tmp_path / "log.csv").write_text(f"Title\nplayers,mode,order,result,rounds,rules\n\n{row}\n")
    with pytest.raises(tripot.InputError, match=f"log.csv[,:] row 4: .*{cause}"):
        read(tmp_path / "log.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", 'heading "players" and "mode" and "result"'),
        (b"players,mode,score\n2,normal,1\n", 'no row has the heading "result"'),
        (b"players,mode,result,Result\n", 'two columns are headed "result"'),
        (b"PK\x03\x04 cut short", "cannot be read as a spreadsheet"),
        (b"players,mode,result\n" + b"2,normal,won\n" * 100_001, "limit of 100,000"),
        (b'{"game": "ruskof", "moves": []}', 'line 1: unknown game "ruskof"'),
        (b'{"game": "river-rats", "turns": []}', 'line 1: "crew" is missing'),
        (b'{"crew": 2, "turns": []}', "line 1: this is no game record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_log_is_refused(tmp_path, content, cause):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(tripot.InputError, match=cause):
        read(tmp_path / "log")


def test_a_workbook_past_the_limits_is_refused_before_it_is_read(tmp_path):
    book = workbook(ROWS)
    book.worksheets[1]["ZZ1000000"] = "stray"
    book.save(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "big.ods", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(65 << 20))
    for name, cause in (("far.xlsx", "5,000,000 cells"), ("big.ods", "64 MB")):
        with pytest.raises(tripot.InputError, match=cause):
            read(tmp_path / name)


def test_the_records_of_the_release_are_a_log(tmp_path):
    lines = (SAMPLES / "1.0.0" / "records.jsonl").read_text().splitlines()
    records = [record for record in map(json.loads, lines) if record["game"] == "river-rats"]
    log = read(write_records(tmp_path / "games.jsonl", *records))
    assert [each.won for each in log.playtests] == [r["result"] == "win" for r in records] != []


def results(path, heading, *cells):
    log = read(
        written(path, [["players", "mode", heading], *([2, "normal", c] for c in cells)], "|")
    )
    return [each.won for each in log.playtests], log.source.left_out["unfinished"]


def test_rats_after_an_unknown_one_never_move_up(tmp_path):
    unknown = ["?-spades", "? / hearts", "? spades", "-spades", "unknown then spades", "?–♠"]
    first = ["hearts-?", "hearts?", "hearts-?-spades", "hearts > ?? > spades", "hearts,"]
    both = ["hearts ? spades", "hearts?-spades?", "hearts -> spades", "hearts, then spades"]
    rows = [[2, "normal", "won", order] for order in (*unknown, *first, *both)]
    path = written(tmp_path / "a.csv", [["players", "mode", "result", "order"], *rows], "|")
    lots = [each.condition.lot for each in read(path).playtests]
    assert lots == [()] * 6 + [("hearts",)] * 5 + [("hearts", "spades")] * 4


@pytest.mark.parametrize(
    ("heading", "yes"), [("Loser?", False), ("perdant", False), ("winner", True)]
)
def test_a_yes_answers_its_heading(tmp_path, heading, yes):
    found = results(tmp_path / "a.csv", heading, "yes", "1", "non", "won", "lost")
    assert found == ([yes, yes, not yes, True, False], 0)
    with pytest.raises(tripot.InputError, match='unknown result "none"'):
        results(tmp_path / "a.csv", heading, "none")


def test_a_game_that_was_stopped_is_left_out_only_if_it_has_no_result(tmp_path):
    lost = ["lost (stopped at round 4)", "L - abandoned", "perdu par abandon", "stopped, lost"]
    won = ["won after an interruption", "interrupted but won", "yes (interrupted)"]
    neither = ["lost interest, stopped", "abandoned (would have lost)", "non terminée"]
    neither += ["stopped at 1", "no (abandoned)", "stopped by G"]
    found = results(tmp_path / "a.csv", "result", *lost, *won, *neither)
    assert found == ([False] * 4 + [True] * 3, 6)
    with pytest.raises(tripot.InputError, match="unknown result"):
        results(tmp_path / "a.csv", "result", "won, lost, stopped")


def test_a_winners_name_is_no_word_for_stopping(tmp_path):
    path = written(tmp_path / "a.csv", [["players", "winner"], [2, "Garrett"]])
    assert len(read(path, "pig").playtests) == 1


def counted(path, heading, counts, result="result", words=("won", "lost", "won", "unfinished")):
    rows = [[2, "normal", word, count] for word, count in zip(words, counts, strict=False)]
    return read(written(path, [["players", "mode", result, heading], *rows]))


@pytest.mark.parametrize("heading", ["games", "Count", "Nb de parties"])
def test_a_row_stands_for_as_many_games_as_it_says(tmp_path, heading):
    log = counted(tmp_path / "a.csv", heading, [50, 40, "", 60])
    assert [each.won for each in log.playtests] == [True] * 50 + [False] * 40 + [True]
    assert (log.source.left_out, [*log.source.counted_by]) == ({"unfinished": 60}, [heading])


@pytest.mark.parametrize("cells", [(1, 2, 3), (3, 1, 2), (7, 8, 9), ("a", "b", "c"), ("",) * 3])
def test_a_column_that_numbers_or_names_the_games_is_passed_over(tmp_path, cells):
    log = counted(tmp_path / "a.csv", "games", cells)
    assert (len(log.playtests), [*log.source.passed_over]) == (3, ["games"])


@pytest.mark.parametrize(
    ("counts", "cause"),
    [((5, -2), "row 3: games: -2"), ((5, "many"), "row 3: games: "), ((5, 10**12), "100,000")],
)
def test_a_bad_count_is_refused(tmp_path, counts, cause):
    with pytest.raises(tripot.InputError, match=cause):
        counted(tmp_path / "a.csv", "games", counts)


def test_one_win_in_five_games_is_not_taken_for_five(tmp_path):
    with pytest.raises(tripot.InputError, match="may be a number of wins"):
        counted(tmp_path / "a.csv", "games", [5], "won", [1])


def test_the_limit_is_of_games_and_not_of_rows(tmp_path, monkeypatch):
    assert len(counted(tmp_path / "a.csv", "games", [60_000, 40_000]).playtests) == 100_000
    monkeypatch.setattr("tripot.studies.calibrate.entries.MAX_GAMES", 4)
    assert games(read(written(tmp_path / "a.csv", [["Title"], *ROWS, ["Total", 4]]))) == GAMES


def ods(path, *rows):
    """A cell is its text, or its text and its attributes. A number is so many empty rows."""
    book, table = OpenDocumentSpreadsheet(), Table(name="Log")
    for row in rows:
        is_gap = isinstance(row, int)
        table.addElement(line := TableRow(numberrowsrepeated=row if is_gap else 1))
        for each in [(None, {})] if is_gap else row:
            text, more = each if isinstance(each, tuple) else (each, {})
            line.addElement(cell := TableCell(**more, **{"valuetype": "string"} if text else {}))
            if text is not None:
                cell.addElement(P(text=text))
    book.spreadsheet.addElement(table)
    book.save(str(path))
    return path


def test_a_merged_cell_of_an_ods_file_counts_in_each_of_its_rows(tmp_path):
    gap, club = (None, {"numbercolumnsrepeated": 2}), ("Club", {"numberrowsspanned": 2})
    rows = [[gap, "2", "normal", "won", group] for group in (club, (None, {}), (None, {}))]
    path = ods(tmp_path / "a.ods", 3, [gap, "players", "mode", "result", "group"], *rows)
    assert [each.group for each in read(path).playtests] == ["Club", "Club", ""]


def test_an_ods_file_with_a_stray_cell_is_refused_before_it_is_read(tmp_path):
    rows = [["players", "mode", "result"], ["2", "normal", "won"], 1_048_573]
    assert len(read(ods(tmp_path / "a.ods", *rows)).playtests) == 1
    with pytest.raises(tripot.InputError, match="5,000,000 cells"):
        read(ods(tmp_path / "a.ods", *rows, [(None, {"numbercolumnsrepeated": 25}), "x"]))


def test_errors_and_formulas_with_no_value_are_refused_with_their_rows(tmp_path):
    rows = [["players", "mode", "result"], *(["2", "normal", r] for r in ("won", "#N/A", "=A1"))]
    workbook(rows).save(tmp_path / "a.xlsx")
    formulas = [["2", "normal", (text, {"formula": "of:=A1"})] for text in ("#N/A", None, "")]
    for path in (tmp_path / "a.xlsx", ods(tmp_path / "a.ods", *rows[:2], *formulas)):
        with pytest.raises(tripot.InputError, match=r"row 3 \(#N/A.*row 4 \(a formula[^(]*$"):
            read(path)
    with pytest.raises(tripot.InputError, match=r'row 3 \(#N/A under "result"'):
        read(written(tmp_path / "a.csv", rows[:3]))


def test_errors_that_cost_no_game_do_no_harm(tmp_path):
    header = ["players", "mode", "result", "rounds", "group", "notes"]
    book = workbook([header, [2, "normal", "won", "#DIV/0!", "#N/A", "#REF!"], ["", "", "=A1"]])
    book.save(tmp_path / "a.xlsx")
    log = read(tmp_path / "a.xlsx")
    assert (games(log), log.source.left_out) == ([(2, "normal", (), True, None, "")], {})


def test_a_formula_of_an_xlsx_file_is_read_as_its_saved_value(tmp_path):
    rows = [["players", "mode", "result"], *([2, "normal", f"=X{n}"] for n in (1, 2, 3))]
    workbook(rows).save(tmp_path / "a.xlsx")
    saved = {1: ("str", "won"), 2: ("n", "0"), 3: ("str", "")}
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            text = old.read(name).decode()
            for n, (kind, value) in saved.items():
                text = re.sub(
                    f"><f>X{n}</f>.*?</c>", f' t="{kind}"><f>X</f><v>{value}</v></c>', text
                )
            new.writestr(name, text)
    log = read(tmp_path / "b.xlsx")
    assert [each.won for each in log.playtests] == [True, False]
    assert log.source.left_out == {"unfinished": 1}


def test_a_game_that_a_bust_ends_in_its_first_round_is_a_loss(tmp_path):
    asked = {
        "mode": "expert",
        "set": ["starting_debt=4", "starting_jokers=2"],
        "strategy": "random",
    }
    played = (tripot.play("river-rats", seed=n, **asked).meta["record"] for n in range(200))
    record = next(each for each in played if not each["rounds"]) | {"seats": ["human"] * 2}
    (playtest,) = read(write_records(tmp_path / "games.jsonl", record)).playtests
    assert playtest.won is False


@pytest.mark.parametrize(
    "content",
    [
        {"games": [{"id": 1}], "players": [{"name": "Ann"}], "plays": [{"rounds": 0}]},
        [{"game": "pig", "players": 2, "result": "won"}],
        {"version": "5.2"},
        [1, 2],
    ],
)
def test_json_that_holds_no_records_is_told_what_a_log_may_be(tmp_path, content):
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(tripot.InputError, match=r"no file of Tripot's game records.*spreadsheet"):
        read(tmp_path / "a.json", "pig")
