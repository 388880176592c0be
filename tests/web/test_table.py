"""The table: every move can be made, a gesture makes just one, and no hand is shown unasked."""

import json
import random
from pathlib import Path

import pytest

from support import SAMPLES
from tripot.api.playing import PlayOptions, deal
from web.browsing import CLICKABLE, RECORDS, click, open_page

REACHABLE_MOVES = """async ([name, states]) => {
  const { draw, moveWords } = await import(`./tables/${name}.js`);
  const leadsTo = (control, move) => JSON.parse(control.dataset.towards ?? "[]").includes(move);
  return states.map(({ scene, ...context }) => {
    const made = new Set();
    const explore = (path) => {
      let move;
      const board = draw(scene, { ...context, play: (chosen) => (move = chosen) });
      const controls = () => [...board.querySelectorAll("button:enabled")];
      const clicked = path.map((place) => [controls()[place], controls()[place].click()][0]);
      const further = (_, place) => explore([...path, place]);
      if (!move) return path.length < 3 && controls().forEach(further);
      const last = clicked.pop();
      const isStarred = last.dataset.move === move && clicked.every((each) => leadsTo(each, move));
      const isNamed = !last.matches(".button") || last.textContent === moveWords(move, scene);
      if (isStarred && isNamed) made.add(move);
    };
    explore([]);
    return [...made].sort();
  });
}"""


def reachable(page, table, states):
    """For each, the moves that clicks make, under the hint's name and by following its star."""
    return json.loads(
        page.evaluate(
            f"async (text) => JSON.stringify(await ({REACHABLE_MOVES})(JSON.parse(text)))",
            json.dumps([table, states]),
        )
    )


def positions(game, options, count):
    """What the page is told at moments of random games. Each set of kinds of move comes up."""
    luck, found, kinds_met = random.Random(1), [], set()
    for seed in range(12):
        match = deal(game, PlayOptions.of({"strategy": "random", "seed": seed} | options))[0]
        while not match.is_over:
            moves, seat = sorted(map(match.name_of, match.legal())), match.seat
            kinds = frozenset(move.split()[0] for move in moves)
            if kinds not in kinds_met or (len(found) < count and luck.random() < 0.2):
                found.append(
                    {"scene": match.scene(seat), "moves": moves, "seat": seat, "seats": match.seats}
                )
            kinds_met.add(kinds)
            match.make(match.bots_move())
    return found


JOKERS = {"set": {"starting_jokers": 2}}


@pytest.mark.parametrize(
    ("table", "game", "options"),
    [
        ("river-rats", "river-rats", JOKERS | {"players": 4}),
        ("river-rats", "river-rats", JOKERS | {"mode": "advanced", "players": 1}),
        ("river-rats", "river-rats", JOKERS | {"mode": "expert", "crew": "hearts,diamonds"}),
        ("river-rats", "river-rats", {"set": {"swap_played_card": True, "open_hands": True}}),
        ("ruskof", "ruskof", {"players": 3, "set": {"pot": 8}}),
        ("ruskof", "ruskof", {"set": {"pot": 8, "follower_stop": "free", "charge_throws": 2}}),
        *(
            ("plain", f"{game}@compiled=no", {})
            for game in ("lighthouse", "draft", "courtiers", "yacht")
        ),
    ],
)
def test_every_legal_move_of_random_positions_can_be_clicked(page, serve, table, game, options):
    states = positions(game, options, 40)
    page.goto(f"{serve().address}#table")
    assert len(states) >= 15
    assert reachable(page, table, states) == [state["moves"] for state in states]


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
    assert reachable(page, "ruskof", states) == [state["moves"] for state in states]


HANDS = {"river-rats": ".seat [data-card]", "lighthouse": ".seat .tile:not(.back)"}


def seat_two_people(page, server, game):
    """Player 1 has the screen, and the control that is given ends their turn."""
    open_page(page, server, game, "table", seats=["human", "human"])
    page.click("#deal")
    click(page, "#hand-over")
    if game == "river-rats":
        click(page, "[data-move=draw]")
        click(page, "[data-move^=play]")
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
    click(page, "#hand-over")
    page.wait_for_selector(HANDS[game])
    page.click("#to-table")
    click(page, "a:text('Go on')")
    assert shows_no_hand(page, game)
    click(page, "#hand-over")
    page.wait_for_selector(HANDS[game])
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    assert shows_no_hand(page, game)


def twice(page, selector, gesture):
    """The second half comes once the page has drawn what the first did."""
    control = page.wait_for_selector(selector)
    page.wait_for_timeout(500)
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    control.focus()
    for count in (1, 2):
        if gesture == "held":
            page.keyboard.down("Enter")
        elif gesture == "tap":
            page.touchscreen.tap(*middle)
        else:
            page.mouse.move(*middle)
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
        page.wait_for_function("control => !control.isConnected", arg=control)
    page.keyboard.up("Enter")
    page.wait_for_timeout(300)


def unfinished():
    return [json.loads(file.read_text()) for file in Path().glob("*.unfinished/*.json")]


@pytest.mark.parametrize("gesture", ["click", "tap", "held"])
def test_a_gesture_that_comes_twice_deals_one_game_and_makes_one_move(page, serve, gesture):
    server, changes = serve(), {"hand_size": 5, "starting_hand_gap": 3}
    server.ask("give-up", id=server.ask("deal", game="river-rats", seats=["human"])["id"])
    open_page(page, server, "river-rats", "table", players=1, changes=changes)
    twice(page, "#deal", gesture)
    assert [game["moves"] for game in unfinished()] == [[]]
    twice(page, "[data-move=draw]", gesture)
    assert [game["moves"] for game in unfinished()] == [["draw"]]


MISSED_TAPS = """() => [...document.querySelectorAll(".felt .pick")].filter((pick) => {
  pick.scrollIntoView({ block: "center" });
  const { left, right, top, bottom } = pick.getBoundingClientRect();
  const hits = (x) => document.elementFromPoint(x, (top + bottom) / 2).closest(".pick") === pick;
  return right - left < 34 || !hits(left + 2) || !hits(right - 2);
}).map((pick) => pick.ariaLabel)"""


@pytest.mark.parametrize("size", [(390, 844), (360, 600)])
def test_on_a_phone_the_hand_is_in_sight_and_each_card_takes_its_own_taps(page, serve, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    changes = {"starting_jokers": 1, "face_up_cards": 9, "rats_in_box": "clubs,hearts"}
    open_page(page, serve(), "river-rats", "table", players=1, mode="advanced", changes=changes)
    page.click("#deal")
    page.wait_for_selector("[data-move^=remove]")
    hand, bar = (
        page.locator(part).last.bounding_box() for part in (".seat [data-card]", ".prompt")
    )
    assert 0 < hand["y"] < hand["y"] + hand["height"] <= bar["y"]
    assert page.evaluate(MISSED_TAPS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_pig_shows_its_die(page, serve):
    open_page(page, serve("pig@compiled=no"), "pig", "table", seats=["human", "human"])
    page.click("#deal")
    click(page, "[data-move=roll]")
    page.wait_for_selector(".zone:has-text('Rolled') .die")


def test_a_game_with_roles_and_picks_at_once_is_set_up_and_told(page, serve):
    page.route("**/api/forecast", lambda _: None)
    open_page(page, serve("draft@compiled=no"), "draft", "rules", seats=["human", "random"])
    page.wait_for_selector("summary:has-text('Role: banker')")
    page.click("#to-table")
    page.select_option("#role-1", "banker")
    page.click("#deal")
    assert "All choose at once" in page.inner_text(".prompt")
    assert "banker" in page.locator(".seat").first.inner_text()
    assert "cost" in page.locator(".tile.printed").first.inner_text()


def test_a_damaged_record_is_named_and_games_still_start_and_are_kept(page, serve):
    server, damaged = serve("ruskof"), '{"version":3,"game":"rusk\n'
    RECORDS.write_text(damaged)
    open_page(page, server, "ruskof", "table", seats=["once", "once"], changes={"pot": 5})
    assert "line 1: not valid JSON: Invalid control character." in page.inner_text("#finished")
    page.click("#deal")
    page.wait_for_selector(".review")
    assert "pot: 5" in page.inner_text(".review-head")
    assert RECORDS.read_text().startswith(damaged)
    assert page.locator(".here").count() == 0


def test_a_file_of_records_stays_open_over_a_review(page, serve):
    open_page(page, serve(), "river-rats", "table")
    page.set_input_files("input[type=file]", SAMPLES / "records.jsonl")
    page.wait_for_selector("text=Close this file")
    page.route("**/api/analyse", lambda _: None)
    page.click("a:text('Review')")
    page.wait_for_selector(".review")
    page.go_back()
    assert "records.jsonl holds" in page.inner_text("#finished")
