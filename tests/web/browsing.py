"""What a user does on the page, for the tests that drive a browser."""

import base64
import json
from pathlib import Path

RECORDS = Path("tripot-games.jsonl")
CLICKABLE = ".felt button:enabled"
DOUBLE_CLICK = 450
"""In milliseconds. The page takes a second click at one place within this for a slip."""


def uploaded(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


def open_page(page, server, game, screen, **choices):
    """With these choices already made, as on an earlier visit."""
    stored = json.dumps(json.dumps(choices))
    page.add_init_script(f"localStorage['tripot {game}'] ??= {stored}")
    page.goto(f"{server.address}?game={game}#{screen}")


def click(page, selector):
    """On purpose, and so not at once after another click."""
    page.wait_for_timeout(DOUBLE_CLICK)
    page.click(selector)


def field(name):
    return f"[id='set-{name}']"


def settled(page):
    page.wait_for_selector(".rules[aria-busy=false]")


def set_field(page, name, value):
    page.fill(field(name), str(value))
    page.keyboard.press("Enter")
    settled(page)


def downloaded(page, words):
    with page.expect_download() as saved:
        click(page, f"button:text('{words}')")
    return Path(saved.value.path())


def is_over(page):
    page.wait_for_selector(f"{CLICKABLE}, .ending")
    return page.locator(".ending").count() > 0
