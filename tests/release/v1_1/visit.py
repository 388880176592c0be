"""A visit to `tripot serve`, with the requests that the page of release 1.1.0 made."""

import base64
import json
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from release.v1_1.usage import SERVE

RECORDS = Path("page.jsonl")
DIVE = {"game": "dive.py"}
RULES = DIVE | {"edition": None, "changes": {"rests": 3}}
_KEPT_VALUES = ("step", "seat", "viewer", "seats", "ending", "changes", "total", "modes")


@contextmanager
def serving():
    """Gives a function that posts a request, and returns the reply."""
    command = [sys.executable, "-P", "-m", "tripot", *shlex.split(SERVE)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            with httpx.Client(base_url=address, trust_env=False, timeout=600) as client:
                assert "<title>Tripot</title>" in client.get("").text

                def ask(route, /, **fields):
                    reply = client.post(f"api/{route}", json=fields)
                    assert reply.status_code == 200, reply.text
                    return reply.json()

                yield ask
        finally:
            server.kill()


def go_on(ask, state):
    """One step: a person's first move, or whatever else is due."""
    at = {"id": state["id"], "step": state["step"]}
    if state["moves"]:
        return ask("move", **at, move=state["moves"][0])
    return ask("hand-over" if state["waits_for_person"] else "advance", **at)


def finish(ask, table):
    """The record of this game, played to its end."""
    state = ask("table", id=table)
    while not state["ending"]:
        state = go_on(ask, state)
    return json.loads(RECORDS.read_text("utf-8").splitlines()[state["number"] - 1])


def _upload(name):
    return DIVE | {"name": name, "data": base64.b64encode(Path(name).read_bytes()).decode()}


def _tour(ask):
    ask("games")
    ask("load-rules", **_upload("deep.toml"))
    ask("form", **RULES, players=2, scope="trench")
    ask("forecast", **RULES, players=2, who="hasty.py", skill=60, stage=0)
    ask("cancel")
    seating = {"seats": ["human", "human", "steady"], "skill": 60, "hints": True}
    state = go_on(ask, ask("deal", **RULES, mode="reef", opening=None, **seating))
    ask("hint", id=state["id"])
    finish(ask, state["id"])
    ask("give-up", id=ask("deal", **DIVE, seats=["human"])["id"])
    number = ask("lobby", **DIVE)["finished"]["rows"][0]["number"]
    ask("analyse", id=ask("open", **DIVE, source="file", number=number)["id"], seat=0)
    ask("open", **DIVE, source=ask("load-records", **_upload("dive.jsonl"))["source"], number=1)


def tour(ask):
    """By route, the keys of its last reply, and the values that owe nothing to time or chance."""
    replies = {}

    def noting(route, /, **fields):
        reply = ask(route, **fields)
        replies[route] = {key: reply[key] if key in _KEPT_VALUES else "any" for key in reply}
        return reply

    _tour(noting)
    return replies
