"""The page, in chromium."""

import json
import random
import re
from pathlib import Path

import pytest

import tripot
from tripot.api.playing import PlayOptions, deal
from tripot.game.play.match import ALL_SHOWN
from tripot.game.registry import find_game
from tripot.river_rats.engine.view import unseen
from tripot_evaluators.cards import card_name, cards_in
from web.browsing import CLICKABLE, RECORDS, click, is_over, open_page, set_field

MARKUP = "<img src=x onerror=alert(1)>"
AT_A_PERSONS_PACE = """async (control) => {
  control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = control.getBoundingClientRect();
  const [last, here] = [window.lastClick, [x + width / 2, y + height / 2]];
  const isNear = !last || Math.hypot(here[0] - last[0], here[1] - last[1]) < 30;
  if (isNear) await new Promise((go) => setTimeout(go, 450));
  onpointerdown = ({ clientX, clientY }) => (window.lastClick = [clientX, clientY]);
}"""


def click_something(page, luck):
    control = luck.choice(page.query_selector_all(CLICKABLE))
    page.evaluate(AT_A_PERSONS_PACE, control)
    control.click()
    page.wait_for_function("control => !control.isConnected", arg=control)


def the_record():
    assert tripot.replay(RECORDS).meta["passed"]
    return json.loads(RECORDS.read_text("utf-8"))


def cards_named(data):
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", json.dumps(data)))


def secrets_by_step(record):
    """The cards that the first seat cannot see, read from the engine's state."""
    match, moves = find_game("river-rats").reopen(record)
    for move in moves:
        game = match.state
        partner = int(game.hand if game.seat == 1 else game.hands[1]) | int(game.face_down[1])
        cards = [*game.deck[: game.deck_size], *game.hidden[: game.hidden_count]]
        secrets = {*map(card_name, [*cards, *cards_in(partner & ~int(game.known[1]))])}
        secrets |= {f"K{'cdhs'[rat.suit]}" for rat in match.rats[1:] if game.beaten_rat < 0}
        assert game.seat == 1 or secrets <= set(map(card_name, cards_in(unseen(match.view()))))
        yield secrets
        match.make(move)


def test_river_rats_is_played_by_clicking_and_no_reply_holds_a_hidden_card(page, serve):
    replies, luck = [], random.Random(1)

    def listen(route):
        reply = route.fetch()
        replies.append(reply.json())
        route.fulfill(response=reply)

    page.route("**/api/*", listen)
    changes = {"crew_debt_limit": 2, "starting_jokers": 1, "rats_in_box": "spades,clubs"}
    choices = {"changes": changes, "seats": ["human", "heuristic"], "mode": "advanced"}
    open_page(page, serve(), "river-rats", "table", **choices)
    page.check("#hints")
    page.click("#deal")
    page.wait_for_selector(".hinted")
    while not is_over(page):
        click_something(page, luck)
    page.unroute_all(behavior="ignoreErrors")
    record = the_record()
    assert (record["seats"], record["hints"]) == (["human", "heuristic"], True)
    secrets = list(secrets_by_step(record))
    during = [reply for reply in replies if reply.get("step", len(secrets)) < len(secrets)]
    assert {reply["step"] for reply in during} == set(range(len(secrets)))
    for reply in replies:
        assert "seed" not in json.dumps(reply)
        assert "step" in reply or not cards_named(reply)
    for reply in during:
        # Only the log and the last showdown may name a card that has since been shuffled back in.
        step, scene = reply["step"], reply.get("scene", {}) | {"showdown": None}
        assert not cards_named([scene, reply["moves"]]) & secrets[step]
        never_seen = set.intersection(*secrets[: step + 1])
        turned = cards_named(reply.get("scene", {}).get("showdown"))
        secrets[step] = secrets[step] - turned if turned else secrets[step]
        assert not cards_named(reply) & never_seen - turned


def test_ruskof_is_played_by_keyboard_alone_and_a_reload_loses_nothing(page, serve):
    changes = {"pot": 12, "charge_throws": 2}
    open_page(page, serve(), "ruskof", "table", changes=changes, seats=["human", "greedy"])
    page.wait_for_selector("#deal")
    while not page.evaluate("document.activeElement.id === 'deal'"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    luck, presses = random.Random(1), 0
    while not is_over(page):
        if (presses := presses + 1) == 2:
            log = page.inner_text(".log")
            page.reload()
            page.wait_for_selector(CLICKABLE)
            assert page.inner_text(".log") == log
        for _ in range(luck.randrange(5)):
            page.keyboard.press("ArrowRight")
        control = page.wait_for_selector(f"{CLICKABLE}:focus")
        page.keyboard.press("Enter")
        page.wait_for_function("control => !control.isConnected", arg=control)
    assert presses > 2
    assert any(move.startswith("keep") for move in the_record()["moves"])
    page.keyboard.press("Enter")
    page.wait_for_selector("#costliest[data-done=true]")
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".counter").startswith("1 of ")


def test_two_people_play_a_designers_game_at_one_phone(page, serve):
    page.set_viewport_size({"width": 360, "height": 740})
    choices = {"changes": {"wrecks": 1, "ships": 3}, "seats": ["human", "human"]}
    open_page(page, serve(), "lighthouse", "table", **choices)
    page.click("#deal")
    luck, handed_over = random.Random(1), 0
    while not is_over(page):
        is_waiting = page.locator("#hand-over").count()
        hands = [seat.locator(".tile:not(.back)").count() for seat in page.locator(".seat").all()]
        assert sorted(map(bool, hands)) == [False, not is_waiting]
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        handed_over += is_waiting
        click_something(page, luck)
    assert handed_over == len(the_record()["moves"])


@pytest.mark.slow
def test_a_bots_game_opens_as_a_review_with_every_card_shown(page, serve):
    changes = {"rat_debt_limit": 1, "crew_debt_limit": 2}
    open_page(page, serve(), "river-rats", "table", changes=changes, seats=["naive", "naive"])
    page.click("#deal")
    page.wait_for_selector("#costliest[data-done=true]")
    match = deal("river-rats", PlayOptions.of({"seats": "naive,naive", "set": changes, "seed": 1}))[
        0
    ]
    shown = {card.get_attribute("data-card") for card in page.locator(".felt [data-card]").all()}
    assert shown == cards_named(match.scene(ALL_SHOWN)) | {the_record()["rats"][1]}
    assert match.play_out().record == the_record()
    assert len(page.get_attribute(".chart .line", "points").split()) > 10


def test_a_designers_text_stays_text(page, serve):
    text = find_game("pig").source.text.replace("Points that win the game", MARKUP)
    Path("mine.py").write_text(text.replace('"roll"', f'"{MARKUP}"').replace("Pig:", MARKUP))
    server = serve("mine.py@compiled=no")
    open_page(page, server, "mine.py", "rules")
    page.wait_for_selector("#tallies")
    assert MARKUP in page.inner_text(".field")
    page.click("#to-table")
    page.click("#deal")
    click(page, f"button:text('{MARKUP}')")
    page.wait_for_selector(f".log :text('{MARKUP}')")
    assert page.locator("main img").count() == 0


def test_rules_that_are_named_at_the_start_are_played_in_the_mode_on_show(page, serve, tmp_path):
    (tmp_path / "mole.toml").write_text("[rats.mole]\nsuit = 'clubs'")
    server = serve(rules="mole.toml")
    open_page(page, server, "river-rats", "rules", who="naive", changes={"jokers": 0})
    page.click("#scope-expert")
    set_field(page, "expert.face_up_cards", 4)
    page.click("text=Play these rules")
    page.reload()
    assert page.input_value("#mode") == "expert"
    page.select_option("#opening", label="mole")
    page.click("#deal")
    page.wait_for_selector(CLICKABLE)
    (saved,) = (json.loads(file.read_text()) for file in tmp_path.glob("*.unfinished/*.json"))
    assert saved["deal"]["opening"] == "mole-any"
    assert saved["deal"]["changes"] == {"rats.mole.suit": "clubs", "expert.face_up_cards": 4}


def test_a_game_for_the_score_alone_shows_scores_and_is_never_lost(page, serve):
    server = serve("yacht@compiled=no")
    open_page(page, server, "yacht", "rules", changes={"rolls": 1}, seats=["collector"])
    assert page.inner_text("#ladder .verdict").startswith("▼ Worse by")
    assert "%" not in page.inner_text("#ladder .figure") + page.text_content(".glance")
    page.click("#to-table")
    page.wait_for_selector("#deal")
    assert page.locator("#hints").count() == 0
    page.click("#deal")
    assert "chance of winning" in page.inner_text("#unjudged")
    assert "Score: " in page.inner_text(".review-head h1")
    click(page, "#to-table")
    assert "1. Finished" in page.inner_text("#finished")
