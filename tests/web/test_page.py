"""The page, in chromium."""

import json
import random
import re
from pathlib import Path

import pytest

import tripot
from support import SAMPLES
from tripot.api.playing import PlayOptions, deal
from tripot.game.play.match import ALL_SHOWN
from tripot.game.registry import find_game
from tripot.river_rats.engine.view import unseen
from tripot_evaluators.cards import card_name, cards_in

RECORDS = Path("tripot-games.jsonl")
CLICKABLE = ".felt button:enabled"
MARKUP = "<img src=x onerror=alert(1)>"


def open_page(page, server, game, screen, **choices):
    """With these choices already made, as on an earlier visit."""
    stored = json.dumps(json.dumps(choices))
    page.add_init_script(f"localStorage['tripot {game}'] ??= {stored}")
    page.goto(f"{server.address}?game={game}#{screen}")


def set_field(page, name, value):
    page.fill(f"[id='set-{name}']", str(value))
    page.keyboard.press("Enter")


def is_over(page):
    page.wait_for_selector(f"{CLICKABLE}, .ending")
    return page.locator(".ending").count() > 0


def click_something(page, luck):
    control = luck.choice(page.query_selector_all(CLICKABLE))
    control.click()
    page.wait_for_function("control => !control.isConnected", arg=control)


def the_record():
    assert tripot.replay(RECORDS).meta["passed"]
    return json.loads(RECORDS.read_text("utf-8"))


def test_a_changed_rule_gives_the_command_lines_figures(page, serve, cli):
    open_page(page, serve(), "river-rats", "rules", who="naive", changes={"rat_debt_limit": 1})
    page.click("#scope-normal")
    set_field(page, "normal.face_up_cards", 3)
    page.wait_for_selector("[data-state=done] ~ .commands :text('normal.face_up_cards=3')")
    page.click("#copy")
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
    beside.wait_for(state="detached")
    page.click("summary:has-text('The box of Rats')")
    page.get_by_label("Add a Rat: its name").fill("Captain")
    page.keyboard.press("Enter")
    page.click("details:has-text('The Rat captain') >> button:text('Add to its ability')")
    page.wait_for_selector(".changes :text('1 more face-up card')")
    page.wait_for_selector("#lots th:text('Captain')")
    with page.expect_download() as saved:
        page.click("text=Save rules")
    rows = tripot.rules("river-rats", rules=saved.value.path()).rows
    changed = {"starting_debt": 7, "crew_debt_limit": 9, "rats.captain.ability.face_up_cards": 1}
    assert changed.items() <= {row["setting"]: row["value"] for row in rows}.items()
    page.set_input_files("input[type=file]", SAMPLES / "rules.toml")
    page.wait_for_selector("button:text('Très dur')")
    assert page.input_value("#set-starting_debt") == "0"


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
    page.click(f"button:text('{MARKUP}')")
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


REACHABLE_MOVES = """async (states) => {
  const { draw } = await import("./tables/ruskof.js");
  return states.map(({ scene, ...context }) => {
    const made = new Set();
    for (const picked of [[], [0], [1], [2], [0, 1], [0, 2], [1, 2]]) {
      const board = draw(scene, { ...context, play: (move) => made.add(move) });
      picked.forEach((place) => board.querySelectorAll(".keeper")[place].click());
      board.querySelectorAll(".prompt button").forEach((control) => control.click());
    }
    return [...made].sort();
  });
}"""


def every_throw_where(move, rules):
    """What the page is told for each throw, at the first choice that offers such a move."""
    options = {"strategy": "random", "players": 4, "set": rules, "seed": 1}
    match = deal("ruskof", PlayOptions.of(options))[0]
    while not (match.state.throws and move in map(match.name_of, match.legal())):
        match.make(match.bots_move())
        assert not match.is_over
    for throw in range(56):
        match.state.dice = throw
        moves = sorted(map(match.name_of, match.legal()))
        yield {"scene": match.scene(0), "moves": moves, "seat": match.seat, "seats": match.seats}


@pytest.mark.parametrize(
    ("move", "rules"),
    [("stop", {}), ("throw all, tap", {"max_throws": 5}), ("stop", {"charge_throws": 3})],
    ids=["leading", "following", "charge"],
)
def test_every_legal_move_of_ruskof_can_be_clicked_for_all_throws(page, serve, move, rules):
    states = list(every_throw_where(move, rules))
    assert len({state["scene"]["dice"] for state in states}) == 56
    page.goto(f"{serve().address}?game=ruskof#table")
    assert page.evaluate(REACHABLE_MOVES, states) == [state["moves"] for state in states]


HANDS = {"river-rats": ".seat [data-card]", "lighthouse": ".seat .tile:not(.back)"}


def seat_two_people(page, server, game):
    """Player 1 has the screen, and the control that is given ends their turn."""
    open_page(page, server, game, "table", seats=["human", "human"])
    page.click("#deal")
    page.click("#hand-over")
    if game == "river-rats":
        page.click("[data-move=draw]")
        page.locator("[data-move^=play]").first.click()
        return page.wait_for_selector("button:text('End my turn')")
    return page.wait_for_selector("[data-move]")


def shows_no_hand(page, game):
    page.wait_for_selector(CLICKABLE)
    page.wait_for_timeout(300)
    return (page.locator("#hand-over").count(), page.locator(HANDS[game]).count()) == (1, 0)


@pytest.mark.parametrize("gesture", ["click", "tap", "enter", "held"])
@pytest.mark.parametrize("game", HANDS)
def test_ending_a_turn_twice_over_does_not_show_the_next_hand(page, serve, game, gesture):
    page.clock.install(time=0)
    seat_two_people(page, serve(), game).focus()
    page.clock.pause_at(3600)
    is_held = gesture == "held"
    (page.keyboard.down if is_held else page.keyboard.press)("Enter")
    box = page.wait_for_selector("#hand-over").bounding_box()
    page.clock.run_for(5000 if is_held else 500)
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if gesture == "click":
        page.mouse.click(*middle)
    elif gesture == "tap":
        page.touchscreen.tap(*middle)
    else:
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.clock.resume()
    assert shows_no_hand(page, game)
    page.keyboard.press("Enter")
    page.wait_for_selector(f".seat:nth-child(2) {HANDS[game].removeprefix('.seat ')}")


@pytest.mark.parametrize("game", HANDS)
def test_coming_back_in_mid_turn_shows_no_hand(page, serve, game):
    seat_two_people(page, serve(), game)
    page.reload()
    assert shows_no_hand(page, game)
    page.click("#hand-over")
    page.wait_for_selector(HANDS[game])
    page.click("#to-table")
    page.click("a:text('Go on')")
    assert shows_no_hand(page, game)
    page.click("#hand-over")
    page.wait_for_selector(HANDS[game])
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    assert shows_no_hand(page, game)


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
    page.click("#to-table")
    assert "1. Finished" in page.inner_text("#finished")
