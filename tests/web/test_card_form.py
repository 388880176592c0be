"""A sheet of cards on the page."""

from pathlib import Path

import tripot

GAME = "mine.py@compiled=no"


def test_a_cell_is_found_changed_and_saved(page, serve):
    tripot.games(new=("draft", "mine.py"))
    sheet = Path("draft.csv")
    sheet.write_text(sheet.read_text().replace("Kiln", "<b>Kiln</b>"))
    page.route("**/api/forecast", lambda _: None)  # It stays unanswered, so no game is played.
    page.goto(f"{serve(GAME).address}?game=mine.py#rules")
    page.get_by_label("Find a setting").fill("kiln cost")
    page.fill("[id='set-cards.b_kiln_b.cost']", "9")
    page.keyboard.press("Enter")
    page.wait_for_selector(".changes :text('<b>Kiln</b> · cost')")
    with page.expect_download() as saved:
        page.click("text=Save rules")
    assert Path(saved.value.path()).read_text().endswith("\ncards.b_kiln_b.cost = 9\n")


def test_no_request_opens_a_sheet(serve):
    tripot.games(new=("draft", "mine.py"))
    server, asked = serve(GAME), {"game": "mine.py", "changes": {"cards": "draft.csv"}}
    assert "cannot be named" in server.refusal("forecast", **asked, players=2, who="random")
    assert "cannot be named" in server.refusal("deal", **asked, seats=["human", "random"])
