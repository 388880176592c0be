"""What the server answers, what it refuses, and what it keeps."""

import json
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import pytest

import tripot
from support import SAMPLES, TRIPOT
from tripot.game.registry import find_game
from tripot.web.sittings import Sitting
from web.browsing import RECORDS, uploaded

RATS = {"game": "river-rats"}
SHORT = RATS | {"changes": {"crew_debt_limit": 2, "rat_debt_limit": 1}}
PLANTED = "from pathlib import Path\nPath('ran').touch()\ndef choose(view): return view.moves[0]\n"


def go_on(server, state):
    """One step: a person's first move, or whatever else is due."""
    at = {"id": state["id"], "step": state["step"]}
    if state["moves"]:
        return server.ask("move", **at, move=state["moves"][0])
    return server.ask("hand-over" if state["waits_for_person"] else "advance", **at)


def finish(server, state):
    while not state["ending"]:
        state = go_on(server, state)
    return state


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
    ids=str,
)
def test_another_sites_page_and_another_host_name_are_refused(serve, headers):
    deal = RATS | {"seats": ["human"]}
    assert serve().client.post("api/deal", json=deal, headers=headers).status_code == 403
    assert list(Path().iterdir()) == []


def test_a_link_opens_the_page_but_no_other_site_may_frame_it(serve):
    client, foreign = serve().client, {"Sec-Fetch-Site": "cross-site"}
    linked = client.get("", headers=foreign | {"Sec-Fetch-Dest": "document"})
    assert "frame-ancestors 'none'" in linked.headers["Content-Security-Policy"]
    assert linked.status_code == 200
    assert client.get("", headers=foreign | {"Sec-Fetch-Dest": "iframe"}).status_code == 403


def test_it_listens_on_loopback_only(serve, monkeypatch):
    bound, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda at: bound.append(at[0]) or create(at))
    serve()
    assert bound == ["127.0.0.1"]


def test_the_command_prints_its_address_and_stops_on_ctrl_c(tmp_path):
    command = [*TRIPOT, "serve", "--port=0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=heeding, **pipes) as server:
        try:
            page = httpx.get(server.stdout.readline().strip(), trust_env=False, timeout=60)
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 130
        finally:
            server.kill()
        assert "<title>Tripot</title>" in page.text
        assert "Traceback" not in server.stderr.read()


def test_a_port_in_use_is_named(serve, cli):
    port = serve().port
    status, out, err = cli(f"serve --port {port} --no-browser")
    assert (status, out) == (1, "")
    assert f"port {port} is in use" in err


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (b"{}", "text/plain", 415),
        (b" " * (4 << 20) + b"{}", "application/json", 413),
        (b"[" * 100_000, "application/json", 400),
        (b"\xff", "application/json", 400),
        (b"[]", "application/json", 400),
    ],
    ids=["not json", "large", "deep", "not text", "no object"],
)
def test_a_malformed_request_gets_its_reason(serve, content, kind, status):
    reply = serve().client.post("api/games", content=content, headers={"Content-Type": kind})
    assert (reply.status_code, bool(reply.json()["error"])) == (status, True)


def test_the_page_can_name_no_file(serve):
    server = serve()
    Path("bot.py").write_text(PLANTED)
    Path("own.toml").write_text("hidden_cards = 4")
    forecast, deal = RATS | {"players": 2, "who": "naive"}, RATS | {"seats": ["human", "naive"]}
    for route, fields in [
        ("lobby", {"game": "bot.py"}),
        ("deal", deal | {"seats": ["human", "bot.py"]}),
        ("deal", deal | {"seats": ["human", "search@guide=bot.py"]}),
        ("deal", deal | {"record": "elsewhere.jsonl"}),
        ("forecast", forecast | {"who": "bot.py"}),
        ("forecast", forecast | {"who": "own.toml"}),
        ("forecast", forecast | {"rules": "own.toml"}),
        ("forecast", forecast | {"edition": "own.toml"}),
        ("forecast", forecast | {"changes": {"strategy": "bot.py"}}),
    ]:
        assert "unknown" in server.refusal(route, **fields)
    assert server.refusal("give-up", id="../own") == "this game is over or has been given up"
    assert server.refusal("open", **RATS, source="own.toml", number=1).endswith("choose it again")
    assert server.client.get("%2e%2e/app.py").status_code == 404
    assert sorted(path.name for path in Path().iterdir()) == ["bot.py", "own.toml"]


def test_files_named_on_the_command_line_are_offered(serve):
    Path("bot.py").write_text(PLANTED)
    Path("club.toml").write_text("members = [{ skill = 5 }]")
    server = serve("pig", strategy="bot.py@compiled=no", audience="club.toml")
    pig = server.ask("games")["games"][0]
    assert "bot.py@compiled=false" in pig["bots"]
    found = server.ask("forecast", game="pig", players=2, who=pig["audiences"][0])
    assert "--audience club.toml" in found["commands"][0]


@pytest.mark.parametrize(
    ("option", "name", "text"),
    [("strategy", "bot.py", PLANTED), ("audience", "club.toml", "members = [{ skill = 5 }]")],
    ids=["strategy", "audience"],
)
def test_two_files_of_one_name_are_refused_and_one_named_twice_is_not(serve, option, name, text):
    for folder in ("old", "new"):
        Path(folder).mkdir()
        Path(folder, name).write_text(text)
    with pytest.raises(tripot.InputError, match=f'old/{name} and new/{name} .* "{name}"'):
        serve("pig", **{option: f"old/{name},new/{name}"})
    assert name in str(serve("pig", **{option: f"old/{name},old/{name}"}).ask("games"))


@pytest.mark.parametrize("game", ["river-rats", "ruskof", "lighthouse"])
def test_every_setting_has_a_field(serve, game):
    sections = serve().ask("form", game=game, players=2)["sections"]
    names = [field["name"] for section in sections for field in section["fields"]]
    settings = [name for name in find_game(game).rulebook.defaults if not name.startswith("rats.")]
    assert sorted(names) == sorted(settings)


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({"hand_size": 9, "jokers": 1}, {"hand_size": "must be from 1 to 8"}),
        ({"market_size": 8, "jokers": 1}, {"market_size": "is above market_cap"}),
        ({"market_size": 8, "market_cap": 9}, {}),
        ({"expert.jokers": 0, "starting_jokers": 1}, {"starting_jokers": "mode expert: "}),
        ({"hand_size": 8, "face_up_cards": 20}, {"face_up_cards": "with 4 in the crew"}),
        ({"rats.a b.suit": "clubs"}, {"rats.a b.suit": "a Rat cannot be called"}),
    ],
)
def test_a_fault_is_put_beside_the_change_that_caused_it(serve, changes, faults):
    found = serve().ask("form", **RATS, changes=changes, players=4)["faults"]
    assert found.keys() == faults.keys()
    assert all(faults[key] in text for key, text in found.items())


@pytest.mark.parametrize("file", ["rules.toml", "1.0.0/rules.toml", "1.0.0/printed-rules.toml"])
def test_a_rules_file_that_is_loaded_and_saved_holds_the_same_rules(serve, file):
    server, text = serve(), (SAMPLES / file).read_text("utf-8")
    loaded = server.ask("load-rules", **RATS, **uploaded("r.toml", text.encode("utf-16")))
    Path("saved.toml").write_text(server.ask("form", **RATS, **loaded, players=2)["file"], "utf-8")
    old, new = (tripot.rules("river-rats", rules=path) for path in (SAMPLES / file, "saved.toml"))
    assert (new.rows, new.meta["notes"]) == (old.rows, old.meta["notes"])


def test_a_bad_rules_file_is_named_as_its_owner_knows_it(serve):
    error = serve().refusal("load-rules", **RATS, **uploaded("mine.toml", b"hiden_cards = 1"))
    assert error.startswith('mine.toml: unknown setting "hiden_cards"; did you mean')


def test_a_new_forecast_stops_the_old_one(serve, monkeypatch):
    monkeypatch.setattr("tripot.web.forecasts.STAGES", (100, 10**11))
    monkeypatch.setattr("tripot.web.forecasts.MAX_SECONDS", 10**6)
    playing, simulate = threading.Event(), tripot.simulate
    monkeypatch.setattr(
        "tripot.web.forecasts.simulate", lambda *a, **k: playing.set() or simulate(*a, **k)
    )
    server, asked, pool = serve(), RATS | {"players": 2, "who": "naive"}, ThreadPoolExecutor()
    endless = pool.submit(server.post, "forecast", **asked, stage=1)
    assert playing.wait(60)
    assert server.ask("forecast", **asked, changes={"jokers": 1})["ladder"]
    assert endless.result(timeout=60).status_code == 409
    pool.shutdown()


def test_a_forecast_of_too_many_rows_is_refused(serve):
    suits = ["clubs", "diamonds", "hearts", "spades"]
    changes = {f"rats.r{n}.suit": suits[n % 4] for n in range(8)} | {"rats_to_beat": 3}
    error = serve().refusal("forecast", **RATS, changes=changes, players=2, who="naive")
    assert "2,592 rows, and the page's limit is 2,000" in error


def test_a_restart_loses_no_game_and_changes_none(serve):
    deal = SHORT | {"seats": ["human", "heuristic"]}
    whole = serve(record="whole.jsonl")
    finish(whole, whole.ask("deal", **deal))
    first = serve()
    state = first.ask("deal", **deal)
    for _ in range(8):
        state = go_on(first, state)
    first.close()
    second = serve(seed=99)
    assert [row["id"] for row in second.ask("lobby", **RATS)["unfinished"]] == [state["id"]]
    assert second.ask("table", id=state["id"]) == state
    assert finish(second, state)["number"] == 1
    assert RECORDS.read_text("utf-8") == Path("whole.jsonl").read_text("utf-8")
    left = sorted(path.name for path in Path().iterdir() if path.suffix != ".lock")
    assert left == [RECORDS.name, "whole.jsonl"]


def test_two_servers_on_one_file_lose_no_game(serve):
    def play_many(server):
        deal = {"game": "ruskof", "seats": ["once", "once"], "changes": {"pot": 5}}
        return [finish(server, server.ask("deal", **deal))["number"] for _ in range(50)]

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(play_many, [serve(seed=0), serve(seed=1000)])
    assert sorted(first + second) == list(range(1, 101))
    assert [row["agrees"] for row in tripot.replay(RECORDS).rows] == [True] * 100


def test_a_game_goes_on_at_either_of_two_servers_and_is_recorded_once(serve):
    first, second = serve(), serve()
    start = state = first.ask("deal", **SHORT, seats=["human", "naive"])
    for server in (second, first, first, second):
        state = go_on(server, state)
    assert first.ask("table", id=state["id"])["step"] == state["step"] == 4
    assert finish(second, state)["number"] == 1
    assert "is over" in first.refusal("table", id=start["id"])
    assert first.ask("lobby", **RATS)["unfinished"] == []


def test_a_game_that_is_given_up_at_one_server_does_not_come_back_at_the_other(serve):
    first, second = serve(), serve()
    table = first.ask("deal", **RATS, seats=["human"])["id"]
    second.ask("give-up", id=table)
    assert "given up" in first.refusal("move", id=table, step=0, move="draw")
    assert first.ask("lobby", **RATS)["unfinished"] == []


def test_of_two_moves_made_at_once_at_two_servers_the_later_is_refused(serve, monkeypatch):
    first, second = serve(), serve()
    state, move = first.ask("deal", **RATS, seats=["human"]), Sitting.move
    at = {"id": state["id"], "step": 0}

    def overtaken(table, text):
        if text == "draw":
            second.ask("move", **at, move=state["moves"][-1])
        move(table, text)

    monkeypatch.setattr(Sitting, "move", overtaken)
    assert "another window" in first.refusal("move", **at, move="draw")
    assert "takes" in first.ask("table", id=at["id"])["latest"][0]["text"]


def test_the_sample_of_an_unfinished_game_goes_on(serve):
    (folder := Path(f"{RECORDS}.unfinished")).mkdir()
    (folder / f"{'a' * 12}.json").write_bytes((SAMPLES / "unfinished.json").read_bytes())
    state = serve().ask("table", id="a" * 12)
    assert state["latest"][0]["text"] == "Player 1 plays Qh."


def dive_after(old, new):
    """The sample of an unfinished game of a designer's, whose file was edited since."""
    text = (SAMPLES / "1.1.0/dive.py").read_text()
    assert old in text
    Path("dive.py").write_text(text.replace(old, new))
    (folder := Path(f"{RECORDS}.unfinished")).mkdir()
    (folder / f"{'a' * 12}.json").write_bytes((SAMPLES / "unfinished-2.json").read_bytes())
    return "dive.py@compiled=no"


@pytest.mark.parametrize("edit", [("setting(2,", "setting(0,"), ('"reef"', '"shoal"')])
def test_an_unfinished_game_goes_on_under_the_rules_that_it_was_dealt_with(serve, edit):
    server = serve(dive_after(*edit))
    finish(server, server.ask("table", id="a" * 12))
    assert json.loads(RECORDS.read_text("utf-8"))["rules"] == {"wreck": 12, "rests": 2}
    server.ask("deal", game="dive.py", seats=["human"], mode="trench")
    (saved,) = (json.loads(file.read_text()) for file in Path().glob("*.unfinished/*.json"))
    assert saved["rules"] == {"wreck": 13, "rests": 1}


def test_a_change_of_code_is_named_when_an_unfinished_game_cannot_go_on(serve):
    server = serve(dive_after("yield Move(REST)", "pass"))
    assert "since dive.py has changed" in server.refusal("table", id="a" * 12)


def test_a_game_whose_record_cannot_be_written_is_kept_until_it_can(serve):
    server = serve()
    state = server.ask("deal", **SHORT, seats=["naive"])
    RECORDS.write_text("not a record")
    assert "not valid JSON" in server.refusal("advance", id=state["id"], step=0)
    RECORDS.unlink()
    assert finish(again := serve(), again.ask("table", id=state["id"]))["number"] == 1


def test_a_move_that_is_illegal_or_sent_twice_changes_nothing(serve):
    server = serve()
    at = {"id": server.ask("deal", **RATS, seats=["human"])["id"], "step": 0}
    assert "not one of the moves" in server.refusal("move", **at, move="raise")
    assert server.ask("advance", **at)["step"] == 0
    assert [server.ask("move", **at, move="draw")["step"] for _ in range(2)] == [1, 1]
    assert "hints are switched on before the deal" in server.refusal("hint", id=at["id"])


def test_people_at_one_screen_are_sent_a_hand_only_once_they_ask_on_their_turn(serve):
    server = serve()
    state, shown = server.ask("deal", **SHORT, seats=["human", "human", "naive"]), set()
    while not state["ending"]:
        seen = [seat for seat, p in enumerate(state["scene"]["players"]) if any(p["hand"])]
        assert set(seen) <= ({state["seat"]} if state["moves"] else set())
        if state["waits_for_person"] and not state["moves"]:
            at = {"id": state["id"], "step": state["step"]}
            assert server.refusal("move", **at, move="draw") == "it is not your move"
        shown.update(seen)
        state = go_on(server, state)
    assert shown == {0, 1}


def test_a_page_that_is_opened_anew_or_is_behind_is_sent_no_hand(serve):
    server = serve()
    held = go_on(server, server.ask("deal", **RATS, seats=["human", "human"]))
    assert server.ask("table", id=held["id"])["viewer"] is None
    assert go_on(server, held)["viewer"] == 0
    behind = go_on(server, held)
    assert (behind["step"], behind["viewer"], behind["moves"]) == (1, None, [])


def test_whoever_ends_a_round_and_leads_the_next_asks_for_their_hand_again(serve):
    server, leads_again = serve(), 0
    state = server.ask("deal", **RATS, seats=["human", "human"], changes={"first_seat_leads": True})
    while not state["ending"]:
        before, state = state, go_on(server, state)
        if state["scene"]["round"] > before["scene"]["round"] and not state["ending"]:
            leads_again += state["seat"] == before["seat"]
            assert not any(card for seat in state["scene"]["players"] for card in seat["hand"])
    assert leads_again


def test_a_bot_that_fails_gives_no_card_away_and_loses_no_game(serve):
    Path("bot.py").write_text("def choose(view):\n    return 1 / 0\n")
    server = serve(strategy="bot.py@compiled=no")
    state = server.ask("deal", **RATS, seats=["bot.py@compiled=false", "human"])
    error = server.post("advance", id=state["id"], step=0).json()["error"]
    assert error.endswith("division by zero (the terminal tells more)")
    assert server.ask("table", id=state["id"]) == state


def test_an_uploaded_record_opens_and_a_spoilt_one_says_why(serve):
    server, good = serve(), json.loads((SAMPLES / "records.jsonl").read_text().splitlines()[0])
    text = json.dumps([good, good | {"turns": good["turns"][:-1]}, {"game": "bot.py"}])
    listing = server.ask("load-records", **RATS, **uploaded("r.json", text.encode()))
    assert ([row["number"] for row in listing["rows"]], listing["others"]) == ([2, 1], 1)
    at = RATS | {"source": listing["source"]}
    assert all(server.ask("open", **at, number=1)["frames"][0]["scene"]["hidden"])
    assert "the game is not over" in server.refusal("open", **at, number=2)


def test_a_game_can_open_with_the_rat_that_is_asked_for(serve):
    server, rules = serve(), RATS | {"changes": {"rats.captain.suit": "spades"}}
    opening = server.ask("form", **rules, players=2)["openings"]["normal"]["captain"]
    for _ in range(4):
        state = server.ask("deal", **rules, seats=["human", "naive"], opening=opening)
        assert (state["scene"]["rat"]["name"], state["scene"]["to_come"]) == ("captain", [None])


def test_doubt_about_an_audiences_skill_does_not_hide_a_change(serve, tmp_path):
    (tmp_path / "wide.toml").write_text("members = [{ skill = 25 }, { skill = 65 }]")
    server, asked = serve("lighthouse", audience="wide.toml"), {"changes": {"ships": 9}}
    found = server.ask("forecast", game="lighthouse", players=2, who="wide.toml", stage=1, **asked)
    (row,) = (row for row in found["ladder"] if row["labels"]["mode"] == "rough")
    assert row["now"]["high"] > row["published"]["value"]
    assert row["change"]["high"] < 0 and row["change"]["on_average"]
