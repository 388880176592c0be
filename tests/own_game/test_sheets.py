"""Cards from a spreadsheet: reading it, changing its cells, and swapping it for another."""

import base64
import io
import json
import pickle
import shlex
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

import tripot
from support import cases, write_records
from tripot.config.errors import InputError
from tripot.game.registry import find_game
from tripot.own_game.language.card_sheets import MAX_KINDS, MAX_LINES, card_key, read_sheet
from tripot.reporting.prose.changes import files_in_words, label_in_words, own_rules
from tripot.reporting.storage.folder import read_folder
from tripot.web import requests, rules_form

RULES = '''
"""Turn up the whole deck."""
from tripot.kit import LOST, WON, Move, face_down, move_kinds, setting, sheet, tally

PLAYERS = 1
TAKE = move_kinds("take {card}")
MODES = {"normal": {}, "cheap": {"cards": {"Ogre": {"Cost": 1}}}}

class Rules:
    cards = sheet("cards.csv")
    tax = setting("low", "The tax", ["low", "High"])

class State:
    deck = face_down(size=2000)
    spent = tally("Coins")
    beasts = tally("BEAST")

def start(game):
    game.deck.fill(game.rules.cards)
    game.shuffle(game.deck)

def moves(game):
    return [Move(TAKE, game.deck[-1])]

def play(game, move):
    card = game.rules.cards[game.deck.draw()]
    game.spent += card.cost + 100 * (game.rules.tax == "High") + 1000 * card.rare
    game.beasts += card.kind == "beast"

def outcome(game):
    if not game.deck:
        return WON if game.spent < 16 else LOST
'''
SHEET = """\
Name,Qty,Kind,Cost,Rare,Base
Ogre,2,Beast,5,FALSE,1
Dragon Hoard,1,Gold,7,FALSE,1
Élf,1,Folk,2,FALSE,1
"""
NEXT = """\
Cost,Card,Count,Kind,Rare,Base,Art
3,Fire Imp,2,BEAST,false,1,imp.png
4,Ogre,2,Beast,false,1,ogre.png
2,Élf,1,Folk,false,1,elf.png
"""
GAME, FEW = "g.py@compiled=no", {"games": 2, "seed": 1, "workers": 1}
OGRE = {"name": "Ogre", "copies": 2, "cost": 5}


@pytest.fixture(autouse=True)
def beside_the_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"g.py": RULES, "cards.csv": SHEET, "next.csv": NEXT}.items():
        write(name, text)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def cards_of(text, read=("cost",)):
    data = text.encode() if isinstance(text, str) else text
    return read_sheet(data, "c.csv", {}, read).cards


def spent(game=GAME, **options):
    (row,) = tripot.simulate(game, **{"mode": "normal"} | FEW | options).rows
    return row["spent"]


def stored(study, **options):
    study(GAME, measure="spent", out="out", overwrite=True, **FEW | options)
    return read_folder("out")[study.__name__]


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(rows):
    def cell(value):
        is_text = isinstance(value, str)
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>' if is_text else f"<c><v>{value}</v></c>"
        )

    table = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    book = '<workbook xmlns:r="r"><sheets><sheet name="Cards" r:id="a"/></sheets></workbook>'
    link = (
        '<Relationships><Relationship Id="a" Target="worksheets/s.xml" Type="{}"/></Relationships>'
    )
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    return zipped(
        {
            "_rels/.rels": link.format(f"{kinds}/officeDocument").replace(
                "worksheets/s", "xl/workbook"
            ),
            "xl/workbook.xml": book.replace('"r"', f'"{kinds}"'),
            "xl/_rels/workbook.xml.rels": link.format(f"{kinds}/worksheet"),
            "xl/worksheets/s.xml": f"<worksheet><sheetData>{table}</sheetData></worksheet>",
        }
    )


def ods(rows):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    table = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = f'<table:table table:name="Cards">{table}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{content}</office:document-content>",
        }
    )


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,Qty,Cost\nOgre,2,5\n",
        "\ufeff NAME ; copies ; cost \r\n\r\n Ogre ; 2 ; 5,0 \r\n;;\r\n",
        "Card\tCount\tCost\nOgre\t2.0\t+5\n".encode("utf-16"),
        "Title,My game\n\nName,Qty,Cost\nOgre,2,5\nName,Qty,Cost\n",
        "Name,Qty,Cost\nOgre,2,5\nTotal,2,\n",
        "Name,Qty,Cost,\nOgre,2,5,a note\n,2,5\n",
        xlsx([["My cards"], ["Name", "Qty", "Cost"], ["Ogre", 2, 5.0]]),
        ods([["Name", "Qty", "Cost"], ["Ogre", 2, 5]]),
    ],
    ids=["plain", "semicolons", "tabs", "title", "total", "note", "xlsx", "ods"],
)
def test_a_sheet_is_read_as_people_keep_it(sheet):
    assert cards_of(sheet) == {"ogre": OGRE}


def test_a_column_holds_what_its_cells_do():
    cards = cards_of("Name,Cost,Odds,Flies,Rank\nA,-,50%,TRUE,2\nB,−2,1,,J\nTotal,1,,false,3")
    assert cards_of("Name,Rare\nA,Yes\nB,no") == cards_of("Name,Rare\nA,true\nB,false")
    assert [list(cells.values())[1:] for cells in cards.values()] == [
        [1, 0, 0.5, True, "2"],
        [1, -2, 1.0, False, "J"],
        [1, 1, 0.0, False, "3"],
    ]


def test_signs_tell_cards_apart():
    keys = list(cards_of("Name\n2\n+2\n-2\n2♥\n2♠\nKing's Half-Elf\nकि\nकी"))
    assert keys[:4] + keys[5:6] == [
        "2",
        "plus_2",
        "minus_2",
        "2_black_heart_suit",
        "kings_half_elf",
    ]
    assert list(map(card_key, keys)) == keys


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ("Imp,1,three", 'row 3, column "Cost": "three" is not a number; .* cost=str'),
        ('Imp,1,"1,000"\nElf,1,"2,000"', 'row 3, column "Cost": "1,000" is ambiguous'),
        ("Imp,1,1.200", 'row 3, column "Cost": "1.200" is ambiguous'),
        ("Imp,1,#REF!", 'row 3, column "Cost": the cell holds the error #REF!'),
        ("Imp,-1,1", 'row 3, column "Qty": it must be from 0 to 3,000'),
        ("Imp,1.5,1", 'row 3, column "Qty": "1.5" is not a whole number'),
        ("\n,1,1", 'row 4, column "Name": a card needs a name'),
        ("OGRE,1,1", 'row 3, column "Name": "OGRE" is the name in row 2 too'),
        ("Imp,1,2,5", "row 3 has more cells than the header"),
        ("\n".join(f"c{n}" for n in range(MAX_KINDS)), "from 1 to 2,000 kinds"),
        ("\n" * MAX_LINES, "more lines than the limit"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_sheet_is_refused_with_its_place(rows, error):
    with pytest.raises(InputError, match=f"^c.csv.*{error}"):
        cards_of(f"Name,Qty,Cost\nOgre,2,5\n{rows}")


def test_the_largest_sheet_plays_and_its_rules_hold_only_their_changes():
    rows = (f"Card {n},1,Beast,{n % 100},false,1" for n in range(MAX_KINDS))
    write("cards.csv", "\n".join([SHEET.partition("\n")[0], *rows]).replace("Card 0,", "Ogre,"))
    change = {"cards.card_1999.cost": 0}
    assert spent(set=change, games=1) == 20 * sum(range(100)) - 99
    assert cases(GAME, set=change)[0].rules.flat() == change | {"tax": "low"}
    sections = rules_form.form(find_game(GAME), form(changes=change))["sections"]
    assert (len(sections), sections[-1]["title"]) == (402, "Card: Card 1999")


@pytest.mark.parametrize(
    ("options", "total"),
    [
        ({}, 19),
        ({"set": "cards.ogre.cost=3"}, 15),
        ({"set": "Cards.Dragon Hoard.Qty=0"}, 12),
        ({"set": {"cards": {"elf": {"copies": 3, "rare": True}}}}, 3023),
        ({"set": ["cards.ogre.base=2", "normal.cards.ogre.count=1"]}, 14),
        ({"set": ["cards.imp.name=Imp", "cards.imp.cost=10"]}, 29),
        ({"set": "tax=HIGH"}, 419),
        ({"mode": "cheap"}, 11),
        ({"mode": "cheap", "set": "cards.ogre.cost=5"}, 19),
        ({"rules": {"cards": {"ogre": {"cost": 0}}}}, 9),
        ({"set": "cards=next.csv"}, 16),
        ({"set": "cards=next.csv", "mode": "cheap"}, 10),
        ({"set": ["cards.fire imp.cost=0", "cards=next.csv"]}, 10),
        ({"rules": {"cards": "next.csv"}, "set": "cards=cards.csv"}, 19),
        ({"set": ["cards.imp.name=Imp", "normal.cards=next.csv", "cheap.cards.imp.name=I"]}, 16),
    ],
)
def test_a_change_reaches_the_game_its_rules_file_and_its_command(options, total):
    assert spent(**options) == total
    mode = options.get("mode", "normal")
    (case,) = cases(GAME, **options)
    write("all.toml", tripot.rules(GAME, **options).meta["rules_file"])
    assert cases(GAME, rules="all.toml", mode=mode)[0].key == case.key
    words = shlex.split(case.command(1, 0))
    changes = [words[place + 1] for place, word in enumerate(words) if word == "--set"]
    assert cases(GAME, set=changes, mode=mode)[0].key == case.key


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ("cards.orge.cost=1", 'unknown card "orge"; did you mean "ogre"'),
        ("cards.ogre.cots=1", 'unknown column "cots"; did you mean "cost"'),
        ("card.ogre.cost=1", 'did you mean "cards"'),
        ("cards.ogre=1", "name a card and a column, as in cards.ogre.copies"),
        ("cards.ogre.cost=2.5", r"cards.ogre.cost: .* whole number; .* cost=\(0.0, 9.0\)"),
        ("cards.ogre.name=dragon hoard", 'ogre and dragon_hoard are both called "Dragon Hoard"'),
        ("cards.imp.name=Ogre", "ogre and imp are both called"),
        ("cards.ogre.name=?", "the card ogre needs a name"),
        ("cards=none.csv", "cannot read none.csv"),
        ("tax=hihg", 'unknown choice "hihg"'),
    ],
)
def test_a_slip_in_a_change_is_named(change, error):
    for study, option in ((tripot.simulate, "set"), (tripot.compare, "vs"), (tripot.sweep, "vary")):
        with pytest.raises(InputError, match=error):
            study(GAME, **{option: change}, **FEW)


def test_a_slip_in_a_mode_or_in_what_balance_varies_is_named():
    for vary, error in {"cards.orge.cost=1": "unknown card", "cards=next.csv": "single"}.items():
        with pytest.raises(InputError, match=error):
            tripot.balance(GAME, vary=vary, target=0.5, **FEW)
    write("g.py", RULES.replace('"Ogre"', '"Orge"'))
    with pytest.raises(InputError, match='MODES, cheap: unknown card "orge"'):
        find_game(GAME)


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ({"vary": "cards.ogre.cost=3..5"}, "cards.ogre.cost = 3"),
        ({"set": ["cards=next.csv", "cards.elf.cost=1", "tax=high"]}, 'tax = "low"'),
    ],
)
def test_balance_saves_a_cell_or_a_choice(options, line):
    others = {"weak": "none", "games": 400, "tolerance": 0.05}
    tripot.balance(GAME, target="99%", save="best.toml", **FEW | others | options)
    assert line in Path("best.toml").read_text("utf-8")
    assert spent(rules="best.toml") == 15


def test_neither_a_change_nor_an_edit_of_numbers_compiles_anything(monkeypatch, caplog):
    assert spent("g.py") == 19
    monkeypatch.setattr("tripot_evaluators.jit.cache.on_compile", [(seen := []).append])
    changes = ("cards.ogre.cost=3", "cards=next.csv", "cards.elf.rare=yes", "tax=high")
    assert [spent("g.py", set=change) for change in changes] == [15, 16, 1019, 419]
    cost = time.time_ns() % 10**6  # No earlier run can have compiled this one.
    write("cards.csv", SHEET.replace("Gold,7", f"Gold,{cost}") + "Imp,1,Beast,0,false,1")
    (row,) = tripot.simulate("g.py", mode="normal", **FEW).rows
    assert (row["spent"], row["beasts"], seen) == (12 + cost, 3, [])
    assert "plain Python" not in caplog.text


def test_another_sheet_plays_as_if_it_were_the_games_own():
    swapped = tripot.play(GAME, set="cards=next.csv", seed=3).rows
    write("cards.csv", NEXT)
    assert swapped == tripot.play(GAME, seed=3).rows
    assert {row["move"] for row in swapped} == {"take Fire Imp", "take Ogre", "take Élf"}


def test_a_sheet_is_found_from_the_file_that_names_it_and_the_command_says_so(cli):
    write("plans/next.csv", NEXT.replace("3,Fire", "30,Fire"))
    assert spent(rules=write("plans/r.toml", 'cards = "next.csv"')) == 70
    study = 'name = "s"\nkind = "sweep"\ngame = "../g.py@compiled=no"\ngames = 2\nmeasure = "spent"'
    varied = 'vary = {cards = ["next.csv", "cards.csv"], "cards.ogre.cost" = [0]}'
    write("plans/e.toml", f"seed = 1\n[[study]]\n{study}\n{varied}")
    assert cli("run plans/e.toml --out out --workers 1").status == 0
    result = read_folder("out")["s"]
    again = cli(result.command.removeprefix("tripot") + " --workers 1 --format json").out
    for rows in (result.rows, json.loads(again)["rows"]):
        assert [row["spent"] for row in rows] == [62, 9]


def test_a_result_folder_gives_no_stale_games():
    def difference():
        return stored(tripot.compare, vs="cards=next.csv").rows[0]["difference"]

    assert difference() == -3
    write("next.csv", NEXT.replace("3,Fire", "4,Fire"))
    assert difference() == -1
    write("cards.csv", SHEET.replace("Gold,7", "Gold,8"))
    assert difference() == -2


def test_a_worker_gets_the_cards_without_their_files():
    case = pickle.dumps(cases(GAME, set="cards=next.csv")[0])
    for file in ("g.py", "cards.csv", "next.csv"):
        Path(file).unlink()
    code = "import pickle, sys; c = pickle.load(sys.stdin.buffer); "
    code += "print(*c.game.rulebook.listed(c.rules))"
    done = subprocess.run([sys.executable, "-c", code], input=case, capture_output=True, check=True)
    assert done.stdout.split()[1] == b"cards.fire_imp.copies"


@pytest.mark.parametrize("changes", [[], ["cards=next.csv"], ["cards.elf.name=Fay"]])
@pytest.mark.parametrize(
    "edited", [NEXT, SHEET.replace(",5,", ",0,"), "Name,Kind,Cost,Rare\nImp,,1,true\nOgre,a,1,"]
)
def test_a_record_replays_whatever_becomes_of_the_sheet(changes, edited):
    played = [tripot.play(GAME, set=changes, seed=seed).meta["record"] for seed in range(3)]
    write("cards.csv", edited)
    Path("next.csv").unlink()
    rows = tripot.replay(write_records(Path("r.jsonl"), *played), game=GAME).rows
    assert [row["problem"] for row in rows] == [None] * 3


def test_a_change_is_told_in_a_designers_words():
    changes = ["cards.dragon_hoard.cost=4", "tax=High"]
    result = stored(tripot.compare, vs=changes, set="cards.elf.qty=2")
    assert own_rules(result) == "Élf's number of copies is 2 instead of 1"
    assert label_in_words(result, result.rows[0]["change"]) == (
        'Dragon Hoard\'s cost is 4 instead of 7, and "The tax" is High instead of low'
    )
    assert result.wording.words("cards.dragon_hoard.cost") == "Dragon Hoard's cost"
    result = stored(tripot.compare, vs="cards=next.csv")
    assert label_in_words(result, result.rows[0]["change"]) == "the cards are those of next.csv"
    assert files_in_words(result) == [
        "With next.csv, the cards gain Fire Imp, the cards lose Dragon Hoard, and Ogre's cost is "
        "4 instead of 5."
    ]


def test_the_rules_list_each_cell():
    rows = {row.pop("setting"): list(row.values()) for row in tripot.rules("draft").rows}
    assert rows["cards.old_forest.cost"] == [5, "0 to 20", "Old Forest: cost"]
    assert rows["cards.old_forest.points"] == [5, "", "Old Forest: points"]


def form(**fields):
    return requests.Form(game="g.py", players=1, **fields)


def test_the_form_has_a_section_for_each_card():
    changes = {"cards.ogre.cost": 3, "cards.ogre.base": 2, "cards.ogre.copies": -1}
    reply = rules_form.form(find_game(GAME), form(changes=changes))
    settings, ogre, *_ = reply["sections"]
    fields = {f["label"]: (f["value"], f["published"], f["allowed"]) for f in ogre["fields"]}
    assert settings["fields"][0]["allowed"] == ["low", "High"]
    assert (fields["copies"], fields["cost"][:2]) == ((2, 2, [0, 3000]), (3, 5))
    assert list(reply["faults"]) == ["cards.ogre.copies"]


def test_the_page_opens_no_sheet():
    game, path = find_game(GAME), Path("next.csv").absolute().as_posix()
    assert (
        "cannot be named" in rules_form.form(game, form(changes={"cards": path}))["faults"]["cards"]
    )
    data = base64.b64encode(f'cards = "{path}"'.encode()).decode()
    with pytest.raises(InputError, match="cannot be named"):
        rules_form.load(game, requests.Upload(game="g.py", name="r.toml", data=data))


def test_a_cards_name_stays_text_in_a_report_and_a_spreadsheet():
    write("cards.csv", SHEET.replace("Dragon Hoard", "<b>$x_$"))
    stored(tripot.sweep, vary=["cards.b_x.cost=1,2", "cards.elf.kind==SUM(A1)"])
    tripot.report("out")
    page = next(Path("out").glob("*.html")).read_text("utf-8")
    assert ("&lt;b&gt;$x_$" in page, "<b>$x" in page) == (True, False)
    assert ",=SUM" not in Path("out/sweep.csv").read_text("utf-8")


def test_a_new_game_gets_its_sheet_and_overwrites_none():
    tripot.games(new=("draft", "mine.py"))
    assert tripot.rules("mine.py").rows == tripot.rules("draft").rows
    write("draft.csv", SHEET)
    with pytest.raises(InputError, match=r"needs its own draft\.csv"):
        tripot.games(new=("draft", "other.py"))
    assert (Path("draft.csv").read_text("utf-8"), Path("other.py").exists()) == (SHEET, False)
