import html
import re

import pytest

import tripot
from headless import chromium
from modelled import NO_OTHERS, WEAK_AND_STRONG, play_by, tabled
from support import SAMPLES

QUICK = {"order": "clubs-hearts", "players": 3, "tolerance": 0.03, "top": 1, "seed": 1}
TABLE = {
    "intro": {"": 0.85},
    "normal": {"": 0.45, "market_size=4": 0.6},
    "advanced": {"": 0.25, "market_size=4": 0.4},
    "expert": {"": 0.1, "market_size=4 rat_debt_limit=4": 0.2},
}
AIMS = {"target": "intro=.85,normal=.6,advanced=.4,expert=.2"}
AIMS |= {"vary": ["market_size=4", "rat_debt_limit=4"]}


def text_of(page):
    body = page.read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_the_brief_has_the_changes_the_figures_the_players_and_the_doubts(
    monkeypatch, cli, tmp_path
):
    play_by(monkeypatch, tabled(TABLE))
    result = tripot.balance(
        "river-rats", out="kept", title="<Ours>", **AIMS, **QUICK, **WEAK_AND_STRONG
    )
    assert cli("report kept --brief").status == 0
    text = text_of(tmp_path / "kept/brief.html")
    assert text.startswith(
        "<Ours> (River Rats) With these changes, the win rate of the bots is within 3 points"
    )
    assert (
        "Normal, advanced and expert The Market has 4 cards instead of 3. "
        "Expert A Rat falls at 4 Debt instead of 5. Intro No change."
    ) in text
    assert "Played by a bot, which follows rules of thumb. Crew size: 3." in text
    games = sum(row["games"] for row in [*result.rows, *result.meta["before"][1:]])
    assert f"rest on {games:,} games" in text
    assert "The modes stay in order for weak players and for strong players" in text
    for row, before in zip(result.rows, result.meta["before"], strict=True):
        assert re.search(
            rf"{row['mode']} {before['win_rate']:.1%} \[.*?\] {row['win_rate']:.1%}", text
        )
    assert all(f"{row['after']:.1%} [" in text for row in result.meta["ladder"])
    assert "not matched to any playtest" in text.partition("What is not known")[2]


def test_a_brief_does_not_hide_a_missed_target(monkeypatch, cli):
    play_by(monkeypatch, tabled(TABLE | {"expert": {"": 0.1}}))
    tripot.balance("river-rats", out="kept", **AIMS, **QUICK, **NO_OTHERS)
    text = text_of(tripot.report("kept", brief=True))
    assert "is not shown to be within 3 points of its target in expert." in text
    assert "They were not measured" in text


@pytest.mark.parametrize("folder", ["rats", "bar"])
def test_a_folder_of_the_release_gives_a_brief(folder, tmp_path):
    text = text_of(tripot.report(SAMPLES / "1.0.0" / folder, brief=True, out=tmp_path / "a.html"))
    assert {"rats": "Expert No change.", "bar": "The pot has 13 tokens instead of 21."}[
        folder
    ] in text
    assert "had no part in the choice" not in text


def test_the_study_of_a_brief_must_be_plain(cli):
    assert "holds no balance study" in cli(f"report '{SAMPLES / 'folder'}' --brief").err
    for name in ("one", "two"):
        tripot.balance("ruskof", target=0.5, vary="pot=21", games=9, seed=1, out="kept", name=name)
    assert "pick one with --name: one, two" in cli("report kept --brief").err
    assert "needs --brief" in cli("report kept --name one").err
    assert cli("report kept --brief --name two").status == 0


@pytest.mark.parametrize("players", [3, "1..4"])
def test_the_fullest_brief_prints_on_one_page(players, monkeypatch, cli, tmp_path):
    """Eight modes with three changes each, none in order for weak or for strong players."""
    names = [f"a mode with a long name {n}" for n in range(8)]
    targets = {name: 0.85 - n / 10 for n, name in enumerate(names)}
    vary = {f"{name}.{n}": 3 + place % 4 for place, name in enumerate(names) for n in ("jokers",)}
    vary |= {f"{name}.crew_debt_limit": 6 + place for place, name in enumerate(names)}
    vary |= {f"{name}.rat_debt_limit": 6 + place for place, name in enumerate(names)}

    def rate(strategy, mode, changes):
        return (
            0.5 if strategy != "heuristic" else targets.get(mode, 0) if len(changes) == 3 else 0.99
        )

    play_by(monkeypatch, rate)
    modes = {f"{name}.base": "normal" for name in names}
    options = QUICK | WEAK_AND_STRONG | {"title": "A long title " * 20, "out": "kept"}
    options |= {"players": players}
    assert tripot.balance("river-rats", target=targets, vary=vary, set=modes, **options).meta[
        "passed"
    ]
    page, pdf = tripot.report("kept", brief=True).absolute(), tmp_path / "brief.pdf"
    assert "not shown to stay in order" in text_of(page)
    chromium(tmp_path, page, f"print-to-pdf={pdf}")
    assert len(re.findall(rb"/Type\s*/Page\b", pdf.read_bytes())) == 1


def test_a_brief_gives_the_change_and_the_length_that_compare_finds(tmp_path):
    aim = {"mode": "calm", "target": 0.8, "tolerance": 0.1, "vary": "ships=8", "games": 3000}
    found = tripot.balance("lighthouse", weak="none", out=tmp_path, seed=1, **aim)
    (effect,), other = found.meta["effects"], {"mode": "calm", "vs": "ships=8", "seed": 2}
    (rate,) = tripot.compare("lighthouse", games=50_000, **other).rows
    (length,) = tripot.compare("lighthouse", games=50_000, measure="mean_moves", **other).rows
    assert effect["ci_low"] < rate["difference"] < effect["ci_high"] < 0
    assert effect["before_low"] < length["a"] < effect["before_high"] < effect["after_low"]
    assert effect["after_low"] < length["b"] < effect["after_high"]
    page = tripot.report(tmp_path, brief=True).read_text("utf-8")
    assert f"{100 * effect['difference']:+.1f} [" in page
    assert "A game then lasts" in page


def test_a_rate_that_is_pooled_over_crew_sizes_says_so_and_shows_each(tmp_path):
    options = {"players": "1,4", "order": "clubs-hearts", "mode": "normal", "games": 2000}
    truth = tripot.simulate("river-rats", by="players", seed=9, **options).rows
    target = sum(row["win_rate"] for row in truth) / 2
    aim = {"target": target, "tolerance": 0.04, "vary": "jokers=2", "top": 1, "seed": 1}
    result = tripot.balance("river-rats", out=tmp_path, **aim, **options, **NO_OTHERS)
    (best,), sizes = result.rows, result.meta["by_players"]
    assert (best["within_tolerance"], best["pooled_players"]) == (True, ["1", "4"])
    assert sum(row["after"] for row in sizes) / 2 == pytest.approx(best["win_rate"])
    assert sum(row["after_games"] for row in sizes) == best["games"]
    for row, alone in zip(sizes, truth, strict=True):
        assert row["after"] == pytest.approx(alone["win_rate"], abs=0.04)
        assert (row["players"], row["verdict"]) == (alone["players"], "outside the tolerance")
    assert result.to_csv(table="players").splitlines()[2].startswith("normal,4,")
    assert "within the tolerance, on average" in str(result)
    pages = (text_of(tripot.report(tmp_path, brief=brief)) for brief in (True, False))
    for text in (" ".join(str(result).split()), *pages):
        assert "The win rate is pooled" in text
        assert "Crew size: 1 and 4, added together." in text
        assert re.search(rf"tolerance: {sizes[0]['after']:.1%} \[\S+ \S+ with 1 player", text)


@pytest.mark.parametrize("seat", [1, 2])
def test_the_seat_whose_rate_is_measured_is_named(seat, tmp_path):
    options = {"seat": seat, "games": 50, "seed": 1, "out": tmp_path}
    found = tripot.balance("pig", target=0.5, tolerance=0.3, vary="goal=20,100", **options)
    compared = tripot.compare("pig", vs="goal=20", **options)
    assert {row["seat"] for row in (*found.rows, *compared.rows)} == {seat}
    brief = text_of(tripot.report(tmp_path, brief=True))
    assert f"the win rate of seat {seat} is within" in brief
    assert f"Win rate of seat {seat}: before, after and target" in brief
    opening = text_of(tripot.report(tmp_path)).partition("All the studies")[0]
    assert opening.count(f"The win rate is that of seat {seat}.") == 2
    del found.rows[0]["seat"]  # As an older folder has it.
    assert f"The win rate is that of seat {seat}." in str(found)
