"""Long work on the page gives what the API gives, and can be watched, stopped and downloaded."""

import shutil
import time
import tomllib
from pathlib import Path

import pytest

import tripot
from tripot.game.registry import find_game
from web.browsing import CLICKABLE, DOUBLE_CLICK, click, downloaded, open_page, uploaded

GAME = {"game": "lighthouse"}
TARGETS = GAME | {"players": 2, "who": "careful", "targets": {"rough": "55%"}, "tolerance": "8%"}
ENDLESS = TARGETS | {"tolerance": "0.01%", "minutes": 10}
LOG = b"players,mode,result\n2,rough,won\n2,rough,lost\n2,rough,won\n2,storm,lost\n"


@pytest.fixture
def server(serve, monkeypatch):
    """Its studies are small, and do without a bot that would first have to practise."""

    def shortened(name, **small):
        study = getattr(tripot, name)
        monkeypatch.setattr(f"tripot.web.studies.{name}", lambda *a, **k: study(*a, **small, **k))

    shortened("balance", strong="none")
    shortened("calibrate", games=400)
    shortened("checkup", strategy="careful", games=200, topic="modes,length")
    return serve("lighthouse")


def watch(server, kind, until=lambda work: work["state"] != "running"):
    while not until(work := server.ask("work", **GAME, kind=kind)):
        assert work["state"] == "running", work
        time.sleep(0.02)
    return work


def download(server, kind, file):
    return server.ask("download", **GAME, kind=kind, file=file)["text"]


def test_reaching_targets_gives_the_answer_of_balance_and_keeps_earlier_changes(server):
    server.ask("balance", **TARGETS, changes={"storm.ships": 5})
    found = watch(server, "balance")
    aims = {"target": {"rough": "55%"}, "tolerance": "8%", "top": 1, "strong": "none"}
    truth = tripot.balance("lighthouse", strategy="careful", set={"storm.ships": 5}, seed=1, **aims)
    assert download(server, "balance", "table.csv") == truth.to_csv()
    assert found["passed"] and found["told"]
    file = server.ask("form", **GAME, **found["rules"], players=2)["file"]
    assert tomllib.loads(file) == tomllib.loads(truth.meta["rules_file"])
    assert found["rules"]["changes"]["storm.ships"] == 5
    assert all(
        "Ships to bring in" in text
        for text in (found["told"], download(server, "balance", "brief.html"))
    )


def test_a_search_shows_its_best_so_far_and_can_settle_for_it(server):
    server.ask("balance", **TARGETS | {"tolerance": "1%", "each": True})
    assert watch(server, "balance", lambda work: work.get("best") is not None)["text"]
    server.ask("stop", **GAME, kind="balance", keep_best=True)
    assert watch(server, "balance")["state"] == "done"


def test_one_piece_of_work_runs_at_a_time_and_can_be_cancelled(server):
    assert [server.ask("balance", **ENDLESS)["state"] for _ in range(2)] == ["running"] * 2
    assert "Targets screen of lighthouse is still at work" in server.refusal("checkup", **GAME)
    server.ask("stop", **GAME, kind="balance")
    assert watch(server, "balance")["state"] == "cancelled"
    assert "run the study again" in server.refusal("download", **GAME, kind="balance", file="x")


def test_a_result_stands_when_the_next_work_fails_or_is_cancelled(server):
    server.ask("balance", **TARGETS)
    found, table = watch(server, "balance"), download(server, "balance", "table.csv")
    for asked in (TARGETS | {"targets": {"rough": "800%"}}, ENDLESS):
        server.ask("balance", **asked)
        server.ask("stop", **GAME, kind="balance")
        assert watch(server, "balance")["earlier"]["reached"] == found["reached"] != []
        assert download(server, "balance", "table.csv") == table


def test_a_log_tells_its_usual_number_of_players_and_is_called_by_its_own_name(server):
    three = LOG.replace(b"players", b"# of players").replace(b"2,rough", b"3,rough")
    server.ask("calibrate", **GAME, log=GAME | uploaded("ours.csv", three))
    assert watch(server, "calibrate")["players"] == 3
    server.ask("calibrate", **GAME, log=GAME | uploaded("ours.csv", b"who,mode,result"))
    cause = watch(server, "calibrate")["cause"]
    assert cause.startswith('ours.csv: no row has the heading "players"')
    assert "--new" not in cause


def test_work_past_a_limit_is_refused_or_stopped(server, monkeypatch):
    assert "10" in server.refusal("balance", **ENDLESS | {"minutes": 11})
    monkeypatch.setattr("tripot.web.work.MAX_MINUTES", 0.005)
    server.ask("balance", **ENDLESS)
    assert "the page's limit" in watch(server, "balance")["cause"]


def test_a_checkup_gives_the_findings_of_the_rules_on_show(server):
    server.ask("checkup", **GAME, changes={"wrecks": 2})
    sections = watch(server, "checkup")["sections"]
    small = {"strategy": "careful", "games": 200, "topic": "modes,length", "seed": 1}
    truth = tripot.checkup("lighthouse", set={"wrecks": 2}, **small)
    assert download(server, "checkup", "table.csv") == truth.to_csv()
    assert all(row["finding"] in str(sections) for row in truth.rows if "'" not in row["finding"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_is_fitted_as_by_calibrate_and_its_audience_plays(server, encoding):
    server.ask(
        "calibrate", **GAME, log=GAME | uploaded("../Ours.CSV", LOG.decode().encode(encoding))
    )
    audience = watch(server, "calibrate")["audience"]
    Path("playtests.csv").write_bytes(LOG)
    truth = tripot.calibrate("lighthouse", "playtests.csv", games=400, seed=1)
    assert tomllib.loads(audience) == tomllib.loads(truth.meta["audience_file"])
    found = server.ask("forecast", **GAME, players=2, who="my playtesters", playtesters=audience)
    assert "--audience my-playtesters.toml" in found["commands"][0]


def test_no_study_opens_a_file_that_a_request_names(server):
    Path("own.toml").write_text("ships = 5")
    log = f"players,mode,result,rules\n2,rough,won,{Path('own.toml').absolute()}\n".encode()
    server.ask("calibrate", **GAME, log=GAME | uploaded("log.csv", log))
    assert "opens no rules file" in watch(server, "calibrate")["cause"]
    for route, fields in [
        ("balance", TARGETS | {"who": "own.toml"}),
        ("balance", TARGETS | {"save": "own.toml"}),
        ("checkup", GAME | {"changes": {"rules": "own.toml"}}),
    ]:
        assert "unknown" in server.refusal(route, **fields)
    assert [path.name for path in Path().iterdir()] == ["own.toml"]


def test_long_work_outlives_a_reload_and_stops_when_it_is_cancelled(page, server):
    open_page(page, server, "lighthouse", "targets", who="careful")
    page.fill("#target-rough", "55")
    page.fill("#tolerance", "0.01")
    page.dblclick("#start")
    page.wait_for_selector("#work[data-state=running]")
    page.reload()
    page.wait_for_selector("#work progress")
    assert page.input_value("#target-rough") == "55"
    page.click("button:text('Cancel')")
    page.wait_for_selector("#work[data-state=cancelled]")


def test_ruskofs_target_is_called_what_it_measures(page, server):
    open_page(page, server, "ruskof", "targets")
    assert page.inner_text(".asking h2") == "The loss rate to aim for, in the first seat"


def test_a_designer_goes_from_playtests_to_a_game_and_a_brief(page, server):
    page.goto(f"{server.address}#playtesters")
    page.fill("#rate-rough", "60")
    page.click("#start")
    page.click("#work a:text('Reach my targets')")
    page.fill("#target-rough", "400")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Rough (%) must be a number from 0 to 100")
    page.fill("#target-rough", "40")
    page.fill("#tolerance", "10")
    assert page.input_value("#who") == "my playtesters"
    click(page, "#start")
    click(page, "#use")
    click(page, "text=Play them")
    click(page, "#deal")
    page.wait_for_selector(CLICKABLE)
    (dealt,) = server.ask("lobby", **GAME)["unfinished"]
    assert dealt["changes"] == watch(server, "balance")["rules"]["changes"] != {}
    click(page, "#to-targets")
    page.wait_for_selector("text=These are now your rules")
    assert find_game("lighthouse").wording.title in downloaded(page, "the brief").read_text("utf-8")


@pytest.mark.slow
def test_the_same_job_is_done_in_firefox(server, tmp_path):
    if not (program := shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    from marionette_driver import Wait
    from marionette_driver.errors import NoSuchElementException, StaleElementException
    from marionette_driver.keys import Keys
    from marionette_driver.marionette import Marionette

    def use(selector, keys=None):
        time.sleep(DOUBLE_CLICK / 1000)
        control = wait.until(lambda _: firefox.find_element("css selector", selector))
        control.send_keys(keys) if keys else control.click()

    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    firefox = Marionette(
        app="fxdesktop", bin=program, port=0, headless=True, prefs=downloads, gecko_log="log"
    )
    wait = Wait(firefox, 90, 0.2, [NoSuchElementException, StaleElementException])
    try:
        firefox.start_session()
        firefox.navigate(f"{server.address}#playtesters")
        use("#rate-rough", "60" + Keys.ENTER)
        use("#work a[href='#targets']")
        use("#target-rough", "40" + Keys.ENTER)
        use("#use")
        use("#answer button")
        brief = tmp_path / "lighthouse-brief.html"
        wait.until(lambda _: brief.exists() and "</html>" in brief.read_text("utf-8"))
        for selector in ("#to-table", "#deal", "[data-move]"):
            use(selector)
        wait.until(lambda _: server.ask("lobby", **GAME)["unfinished"][0]["moves"])
        assert firefox.find_element("id", "trouble").text == ""
    finally:
        firefox.cleanup()
    (dealt,) = server.ask("lobby", **GAME)["unfinished"]
    assert dealt["changes"] == watch(server, "balance")["rules"]["changes"] != {}
