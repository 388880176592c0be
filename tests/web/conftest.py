import shutil
from contextlib import ExitStack

import httpx
import pytest

from tripot.web.options import ServeOptions
from tripot.web.server import running


class Server:
    """`tripot serve` on a free port, in this process."""

    def __init__(self, stack, game, options):
        given = {"port": 0, "seed": 1, "workers": 1} | options
        self.close = stack.close
        self.address = stack.enter_context(running(game, ServeOptions.of(given))).address
        self.port = httpx.URL(self.address).port
        client = httpx.Client(base_url=self.address, trust_env=False, timeout=600)
        self.client = stack.enter_context(client)

    def post(self, route, /, **fields):
        return self.client.post(f"api/{route}", json=fields)

    def ask(self, route, /, **fields):
        reply = self.post(route, **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def refusal(self, route, /, **fields):
        reply = self.post(route, **fields)
        assert reply.status_code == 400, reply.text
        return reply.json()["error"]


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts servers in an empty folder. They play few games."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tripot.web.forecasts.STAGES", (100, 500))
    for name in ("HINT_GAMES", "SCREENING_GAMES", "CHART_WORLDS", "VERDICT_WORLDS"):
        monkeypatch.setattr(f"tripot.game.play.review.{name}", 30)
    with ExitStack() as stack:
        yield lambda game="river-rats", **options: Server(
            stack.enter_context(ExitStack()), game, options
        )


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    return playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, serve):
    """An error in its scripts fails the test. It closes before the servers do."""
    context, errors = browser.new_context(reduced_motion="reduce", has_touch=True), []
    context.set_default_timeout(90_000)  # A first run compiles.
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    context.add_init_script("""localStorage.tripot ??= '{"pace": "instant"}'""")
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error.message))
    yield page
    context.close()
    assert errors == []
