import html
import json
import re
import shutil

import pytest

import tripot
from headless import chromium
from support import SAMPLES
from tripot.reporting.prose.sentences import sentences_of
from tripot.reporting.storage.folder import read_folder
from tripot.reporting.tables.text import to_text

HOSTILE = "<img src=x onerror=alert(1)> $\\frac$ &"
PROBE = """
<iframe src="report.html" style="width: WIDTHpx; border: 0" onload="
  const page = this.contentDocument;
  page.querySelectorAll('details').forEach(each => each.open = true);
  document.body.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth > this.contentWindow.innerWidth,
    images: [...page.images].map(each => each.naturalWidth > 0 && each.src.startsWith('data:')),
    title: page.querySelector('h1').textContent,
    outside: page.querySelectorAll('script, link, [href^=http]').length,
    sections: [...page.querySelectorAll('h2')].map(each => each.id),
  })"></iframe>
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One study of each shape."""
    out = tmp_path_factory.mktemp("study")
    shared = {"out": out, "seed": 1, "games": 40}
    (odd := out / "a$^^$&'b.py").write_text("def choose(view):\n    return view.moves[0]")
    orders = shared | {"games": 150, "title": "Which Rats are hardest?"}
    tripot.simulate("river-rats", name="orders", mode="normal,expert", **orders)
    tripot.simulate("river-rats", name="ladder", by="mode,players", players="1,2", **shared)
    for table in ("rounds", "tallies", "lengths"):
        tripot.simulate("river-rats", name=table, table=table, mode="normal", **shared)
    tripot.compare("river-rats", ablate=True, **shared)
    tripot.sweep("river-rats", vary=["hidden_cards=1..3", "open_hands=no,yes"], **shared)
    tripot.balance(
        "river-rats",
        target=0.4,
        vary="hidden_cards=1..4",
        confirm="naive",
        weak="naive",
        strong="none",
        **shared,
    )
    tripot.simulate("ruskof", name="tokens", by="tokens", **shared)
    tripot.simulate("ruskof", name="seats", seats=[f"{odd}@compiled=no", "greedy"], **shared)
    tripot.report(out, title=HOSTILE)
    return out


def test_a_report_opens_with_a_handful_of_findings_each_beside_its_figure(folder):
    page = html.unescape((folder / "report.html").read_text("utf-8"))
    opening = page[: page.index('<h2 id="study-1"')]
    articles = re.findall("<article>(.*?)</article>", opening, re.DOTALL)
    assert (len(articles), opening.count("<li>")) == (5, 0)
    assert all("<img" in each and "Played by the bot" in each for each in articles)
    (uneven,) = (each for each in articles if "The Rat orders are uneven" in each)
    mode = re.search(r"At worst \((\w+)|uneven: ", uneven)[1]
    assert f'alt="Win rate: {mode}' in uneven
    assert ">Which Rats are hardest?</a>" in uneven
    assert len(re.findall(r"for \w+s-\w+s", uneven)) == 2


def test_every_study_has_findings_players_and_figures_that_are_saved_too(folder):
    sections = (folder / "report.html").read_text("utf-8").split('<h2 id="study-')[1:]
    for name, part in zip(tripot.load(folder), sections, strict=True):
        assert "<li>" in part
        assert re.search(r"Played by the bots? .*(Crew size|Number of players): \d", part)
        assert list((folder / "report-figures").glob(f"{name}-*.png"))
        assert list((folder / "report-figures").glob(f"{name}-*.svg"))


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_in_a_browser(folder, tmp_path, width):
    shutil.copy(folder / "report.html", tmp_path)
    (tmp_path / "probe.html").write_text(PROBE.replace("WIDTH", str(width)))
    dom = chromium(tmp_path, tmp_path / "probe.html", "dump-dom")
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert (seen["overflow"], seen["title"], seen["outside"]) == (False, HOSTILE, 0)
    assert seen["images"] == [True] * (5 + len(list((folder / "report-figures").glob("*.png"))))
    assert (seen["sections"][0], seen["sections"][-1]) == ("findings", "again")


def test_the_pages_commands_make_the_same_numbers_again(folder, cli, tmp_path):
    again = shutil.copytree(folder, tmp_path / "deep down" / "again")
    page = tripot.report("deep down/again", out="my page.html", title="It's mine").read_text(
        "utf-8"
    )
    shutil.rmtree(again)
    (tmp_path / "my page.html").unlink()
    for command in re.findall(r"<pre>tripot (.*)</pre>", re.sub("</?span[^>]*>", "", page)):
        assert cli(html.unescape(command)).status in (0, 1)
    for table in folder.glob("*.csv"):
        assert (again / table.name).read_bytes() == table.read_bytes()
    assert (tmp_path / "my page.html").read_text("utf-8") == page


def test_the_command_of_a_study_finds_the_files_beside_its_experiment(cli, tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans/small.toml").write_text("pot = 5")
    (tmp_path / "plans/large.toml").write_text("pot = 9")
    (tmp_path / "plans/bot.py").write_text("def choose(view):\n    return view.moves[0]")
    (tmp_path / "plans/plan.toml").write_text(
        '[[study]]\nname = "a"\nkind = "compare"\ngame = "ruskof"\ngames = 20\n'
        'rules = "small.toml"\nseats = ["bot.py@compiled=no", "once"]\n'
        'vs = { rules = ["large.toml", "classic"] }'
    )
    result = tripot.run("plans/plan.toml", out="kept")["a"]
    status, out, _ = cli(result.meta["command"].removeprefix("tripot") + " --format json")
    assert status == 0
    assert [row["b"] for row in json.loads(out)["rows"]] == [row["b"] for row in result.rows]


def test_folders_stand_side_by_side(tmp_path):
    for name, pot in (("small", 5), ("large", 30)):
        tripot.simulate(
            "ruskof",
            measure="mean_rounds",
            set={"pot": pot},
            games=100,
            seed=1,
            out=tmp_path / name,
        )
    page = tripot.report(
        tmp_path / "small", tmp_path / "large", out=tmp_path / "both.html"
    ).read_text("utf-8")
    assert (page.count('<h2 id="study-'), page.count("<section>"), page.count("<img")) == (1, 2, 4)


def sentences(result):
    return " ".join(sentences_of(result._findings))


def test_a_difference_is_claimed_only_where_the_intervals_support_it():
    fair = [
        sentences(tripot.simulate("ruskof", players=6, games=300, seed=seed)) for seed in range(40)
    ]
    assert sum("no difference in loss rate" in text for text in fair) >= 38
    assert "runs from" in sentences(
        tripot.simulate("ruskof", seats="random,greedy", games=300, seed=1)
    )
    assert "No Rat order is shown" in sentences(
        tripot.simulate("river-rats", mode="intro", games=200, seed=1)
    )
    assert "are uneven" in sentences(
        tripot.simulate("river-rats", mode="normal", games=200, seed=1)
    )


def test_findings_under_changed_rules_say_so():
    changed = tripot.simulate("ruskof", set="pot=11", games=10, seed=1)
    assert "The rules are changed here: the pot has 11 tokens instead of 21." in sentences(changed)
    assert "house with pot=11" in str(changed)
    assert "changed" not in sentences(tripot.simulate("ruskof", games=10, seed=1))


def test_a_result_has_its_figures_and_shows_in_jupyter():
    result = tripot.simulate("river-rats", games=10, seed=1)
    assert len(result.figures()) == 6
    assert result._repr_html_().count("<tr>") == 1 + 12 + 3


def stored(folder, name):
    return read_folder(folder)[name]


def test_after_an_early_stop_the_fresh_figure_is_quoted():
    result = tripot.compare("ruskof", vs="strategy.mistakes=0.02", stop_early=True, seed=4)
    (row,), text = result.rows, sentences(result)
    assert f"{100 * row['fresh_difference']:+.1f} [" in text
    assert f"{100 * row['difference']:.1f}" not in text


def test_a_report_on_like_players_tells_what_does_move():
    text = sentences(tripot.compare("ruskof", vs="max_throws=1", games=3000, seed=1))
    assert text.startswith("Like players pay alike under any rules.")
    assert "up to 1 throw instead of 3, the outsider's loss rate is lower by" in text


def test_the_last_length_is_open_ended_in_old_folders_too():
    new = tripot.simulate("ruskof", set="pot=200", table="lengths", games=300, seed=1)
    for findings in (new._findings, stored(SAMPLES / "1.0.0/bar", "lengths")):
        text = sentences_of(findings)[0]
        assert f"{findings.rows[-1]['share']:.1%} [" in text
        assert text.endswith("lasted 1,000 rounds or more.")
        assert "1,000 or more" in to_text(findings)


def test_a_change_that_the_second_strategy_did_not_confirm_is_said_to_be_so():
    result = stored(SAMPLES / "1.0.0/rats", "balance")
    assert result.rows[1]["confirmed"] == "unclear"
    second = result.model_copy(update={"rows": result.rows[1:]})
    assert "naive does not confirm it" in sentences_of(second)[0]


def test_rules_given_as_a_table_are_named_and_their_command_plays_the_same_games(cli):
    rules = {"edition": "plain-deck", "hand_size": 4, "modes": {"mine": {"base": "expert"}}}
    result = tripot.simulate("river-rats", rules=rules, set="jokers=1", games=2, seed=1)
    again = json.loads(cli(result.meta["command"].removeprefix("tripot") + " --format json").out)
    assert (again["rows"], again["meta"]["rules"]) == (result.rows, result.meta["rules"])
    assert (
        "changed here: each player holds 4 cards instead of 3, and the game has 1 Joker instead of "
        "2; in mine, play starts from the rules of expert."
    ) in sentences(result)


def test_doubt_about_an_audiences_skill_does_not_hide_a_difference_between_rows(tmp_path):
    (tmp_path / "wide.toml").write_text("members = [{ skill = 25 }, { skill = 65 }]")
    asked = {"audience": tmp_path / "wide.toml", "vary": "ships=7,8", "games": 4000, "seed": 1}
    result = tripot.sweep("lighthouse", **asked)
    assert result.rows[0]["ci_high"] > result.rows[1]["win_rate"]
    assert "win rate runs from" in sentences(result)


def test_modes_that_are_added_together_are_named():
    asked = {"mode": "calm,storm", "games": 5, "seed": 1}
    pooled, apart = (str(tripot.simulate("lighthouse", by=by, **asked)) for by in ("all", "mode"))
    assert "calm and storm are added together" in pooled
    assert "added together" not in apart
