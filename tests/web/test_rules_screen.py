"""The Rules screen shows, plays and saves one and the same set of rules."""

import json
import random
import re
import shlex
import tomllib
from pathlib import Path

import pytest

import tripot
from support import SAMPLES
from tripot.game.registry import find_game
from web.browsing import click, downloaded, field, open_page, set_field, settled

BOOK = find_game("river-rats").rulebook
SHOWN_VALUES = """() => [...document.querySelectorAll(".field [id^=set-]")].map((input) => {
  const value = input.type === "checkbox" ? input.checked : input.value;
  return [input.id.slice(4), input.type === "number" ? input.valueAsNumber : value];
})"""


@pytest.fixture
def form(page, serve):
    """Opens the screen with some changes. No game is played, since no forecast is answered."""

    def opened(changes=(), game="river-rats"):
        page.route("**/api/forecast", lambda _: None)
        open_page(page, serve(game), game, "rules", changes=dict(changes))
        settled(page)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")

    return opened


def kept(page):
    return page.evaluate("JSON.parse(localStorage['tripot river-rats']).changes")


def saved(page):
    return BOOK.from_table(tomllib.loads(downloaded(page, "Save rules").read_text("utf-8")))


def reason_at(page, name):
    return page.inner_text(f"[id='fault-{name}']")


def step(page, name, words):
    page.click(f".field:has({field(name)}) [aria-label={words}]")


def add(page, words, name, choice=None):
    page.get_by_label(f"{words}: its name").fill(name)
    if choice:
        page.get_by_label(words, exact=True).select_option(label=choice)
    with page.expect_response("**/api/new-key"):
        page.get_by_label(f"{words}: its name").press("Enter")


def test_a_changed_rule_gives_the_command_lines_figures(page, serve, cli):
    open_page(page, serve(), "river-rats", "rules", who="naive", changes={"rat_debt_limit": 1})
    page.click("#scope-normal")
    set_field(page, "normal.face_up_cards", 3)
    page.wait_for_selector("[data-state=done] ~ .commands :text('normal.face_up_cards=3')")
    click(page, "#copy")
    page.wait_for_selector("text=Copied")
    command = page.evaluate("navigator.clipboard.readText()").removeprefix("tripot ")
    bare = re.sub(r" --set \S+", "", command)
    now, published = (json.loads(cli(f"{line} --format json").out) for line in (command, bare))
    rungs = zip(page.locator(".rung").all_inner_texts(), now["meta"]["pooled"], strict=True)
    for (text, row), old in zip(rungs, published["meta"]["pooled"], strict=True):
        figures = [float(number) for number in re.findall(r"\d+\.\d", text)[:4]]
        truth = [row["win_rate"], row["ci_low"], row["ci_high"], old["win_rate"]]
        assert figures == pytest.approx([100 * share for share in truth], abs=0.051)
    orders = [f"{row['win_rate']:.0%}" for row in now["rows"] if row["mode"] == "normal"]
    assert page.locator("#lots td strong").all_inner_texts() == orders
    assert "--games 10" in command
    assert len(set(orders)) > 1


@pytest.mark.slow
def test_bad_rules_get_their_reason_beside_the_field_and_good_ones_are_saved(page, serve):
    open_page(page, serve(), "river-rats", "rules", who="naive")
    set_field(page, "starting_debt", 7)
    beside = page.locator(".field:has(#set-starting_debt) .fault")
    assert beside.inner_text() == "starting_debt must be below crew_debt_limit"
    set_field(page, "crew_debt_limit", 9)
    beside.wait_for(state="hidden")
    page.click("summary:has-text('The box of Rats')")
    page.get_by_label("Add a Rat: its name").fill("Captain")
    page.keyboard.press("Enter")
    page.click("details:has-text('The Rat captain') >> button:text('Add to its ability')")
    page.wait_for_selector(".changes :text('1 more face-up card')")
    page.wait_for_selector("#lots th:text('Captain')")
    rows = tripot.rules("river-rats", rules=downloaded(page, "Save rules")).rows
    changed = {"starting_debt": 7, "crew_debt_limit": 9, "rats.captain.ability.face_up_cards": 1}
    assert changed.items() <= {row["setting"]: row["value"] for row in rows}.items()
    page.set_input_files("input[type=file]", SAMPLES / "rules.toml")
    page.wait_for_selector("button:text('Très dur')")
    assert page.input_value("#set-starting_debt") == "0"


EDITED = [
    *("face_up_cards", "hidden_cards", "extra_hidden_cards", "crew_debt_limit", "starting_debt"),
    *("market_size", "club_ability_size", "rat_wins_ties", "joker_kind"),
]


def edit_at_random(page, luck):
    """One thing that a user might do. It does not wait for the page to answer."""
    scope = page.get_attribute(".tabs [aria-pressed=true]", "id").removeprefix("scope-")
    name = f"{scope}.{luck.choice(EDITED)}".removeprefix(".")
    undoing = page.locator(".changes li button")
    if (lot := luck.random()) < 0.2:
        luck.choice(page.locator(".tabs button").all()).press("Enter")
        settled(page)
    elif lot < 0.3 and undoing.count():
        settled(page)
        luck.choice(undoing.all()).press("Enter")
        settled(page)
    elif name.endswith("rat_wins_ties"):
        page.click(field(name))
    elif name.endswith("joker_kind"):
        page.select_option(field(name), luck.choice(["wild", "remove", "push"]))
    elif lot < 0.6:
        step(page, name, luck.choice(["More", "Less"]))
    else:
        page.fill(field(name), str(luck.choice([0, 1, 2, 3, 4, 5, 9, -1, ""])))
        page.keyboard.press(luck.choice(["Enter", "Tab"]))


def undo_what_is_refused(page):
    settled(page)
    while page.locator(".changes .faulty").count():
        assert page.is_disabled("text=Save rules")
        assert page.locator("#ladder, #copy").count() == 0
        page.locator(".changes .faulty button").first.press("Enter")
        settled(page)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_after_random_edits_the_controls_figures_command_and_file_agree(page, serve, cli, seed):
    luck, first = random.Random(seed), {"brutal.base": "expert", "rat_debt_limit": 1}
    open_page(page, serve(), "river-rats", "rules", who="heuristic", changes=first)
    settled(page)
    for _ in range(3):
        page.evaluate("document.querySelectorAll('.section').forEach((each) => (each.open = true))")
        for _ in range(12):
            edit_at_random(page, luck)
        undo_what_is_refused(page)
        page.wait_for_selector(".forecast[data-state=done]")
        variant, command = saved(page), page.text_content("pre.command").removeprefix("tripot ")
        for key, value in page.evaluate(SHOWN_VALUES):
            mode, name = variant.locate(key)
            assert (
                not name.endswith(tuple(EDITED))
                or BOOK.value_of(variant.rules(mode), name) == value
            )
        Path("saved.toml").write_text(variant.to_toml(complete=False), "utf-8")
        from_file = (
            re.sub(r" --set \S+", "", shlex.join(shlex.split(command))) + " --rules saved.toml"
        )
        told, filed = (
            json.loads(cli(f"{line} --format json").out) for line in (command, from_file)
        )
        assert told["rows"] == filed["rows"]
        rates = [100 * row["win_rate"] for row in told["meta"]["pooled"]]
        shown = [float(text[:-1]) for text in page.locator(".rung strong").all_inner_texts()]
        assert shown == pytest.approx(rates, abs=0.051)


def test_a_new_mode_may_set_back_what_its_base_changed(page, form):
    form()
    add(page, "Add the mode", "Brutal", "based on expert")
    set_field(page, "brutal.extra_hidden_cards", 0)
    assert page.input_value(field("brutal.extra_hidden_cards")) == "0"
    assert saved(page).rules("brutal").extra_hidden_cards == 0


def test_a_number_that_was_just_typed_is_saved(page, form):
    form()
    page.fill(field("hidden_cards"), "4")
    assert saved(page).rules("normal").hidden_cards == 4


def test_quick_steps_all_count_and_a_rats_entry_passes_through_zero(page, form):
    entry = "rats.mole.ability.hand_size"
    form({"rats.mole.suit": "clubs", entry: 1})
    for _ in range(5):
        step(page, "crew_debt_limit", "More")
    for _ in range(2):
        step(page, entry, "Less")
        settled(page)
    assert kept(page) == {"rats.mole.suit": "clubs", "crew_debt_limit": 10, entry: -1}


def test_each_bad_value_stays_on_show_with_its_own_reason(page, form):
    entry = "rats.mole.ability.hand_size"
    form({"rats.mole.suit": "clubs", entry: 1, "jokers": 1, "hidden_cards": 3})
    bad = {entry: -3, "market_size": 8, "starting_debt": 5}
    for name, value in bad.items():
        set_field(page, name, value)
    for name, value in (bad | {"hidden_cards": 3}).items():
        assert page.input_value(field(name)) == str(value)
    assert all(name.rpartition(".")[2] in reason_at(page, name) for name in bad)
    assert reason_at(page, "hidden_cards") == ""


@pytest.mark.parametrize(("words", "name"), [("Add the mode", "Expert"), ("Add a Rat", "Hearts")])
def test_a_name_that_is_taken_is_refused_and_changes_nothing(page, form, words, name):
    form({"expert.jokers": 1})
    add(page, words, name)
    page.wait_for_selector(".addition .fault:not(:empty)")
    assert kept(page) == {"expert.jokers": 1}


def test_a_rat_with_a_foreign_name_can_be_removed(page, form):
    form()
    add(page, "Add a Rat", "Weißbart")
    page.click("text=Remove it")
    settled(page)
    assert kept(page) == {}


def test_two_tabs_and_a_loaded_file_lose_no_change(page, form):
    form()
    other = page.context.new_page()
    other.route("**/api/forecast", lambda _: None)
    other.goto(page.url)
    settled(other)
    set_field(page, "hidden_cards", 4)
    other.select_option("#players", "3")
    settled(other)
    page.reload()
    settled(page)
    assert [page.input_value(each) for each in (field("hidden_cards"), "#players")] == ["4", "3"]
    page.set_input_files("input[type=file]", SAMPLES / "rules.toml")
    click(page, "text=Bring them back")
    assert kept(page) == {"hidden_cards": 4}


def test_a_text_that_is_too_long_gets_a_reason_and_can_be_undone(page, form):
    form(game="ruskof")
    page.fill(field("ranking"), "421, " * 300)
    page.keyboard.press("Tab")
    settled(page)
    page.reload()
    settled(page)
    assert "1,000 characters" in reason_at(page, "ranking")
    page.click("[aria-label='Undo ranking']")
    page.wait_for_selector("button:text('Save rules'):enabled")


def test_a_change_for_all_modes_says_which_values_it_replaces(page, form):
    form()
    set_field(page, "extra_hidden_cards", 3)
    assert "advanced: 1, expert: 2" in page.inner_text("label[for=set-extra_hidden_cards]")


def test_a_game_file_that_is_broken_shows_its_line(page, serve, caplog):
    Path("mine.py").write_text(text := find_game("pig").source.text)
    server = serve("mine.py@compiled=no")
    Path("mine.py").write_text(f"{text}\nif")
    page.goto(server.address)
    line = f"line {len(text.splitlines()) + 2}"
    assert line in page.wait_for_selector("#trouble p").inner_text()
    assert line in caplog.text
