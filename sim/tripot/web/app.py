"""The routes. Each request of the page is a JSON object, posted to `/api/NAME`."""

import json
import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from tripot.config.errors import InputError, RunError, log
from tripot.config.files import check_nesting, check_writable
from tripot.config.settings import Settings
from tripot.config.values import Row
from tripot.console.cancelling import Cancelled
from tripot.game.play.records import records_kept
from tripot.web import requests, rules_form
from tripot.web.catalogue import Catalogue
from tripot.web.forecasts import Forecasts
from tripot.web.guards import Guard
from tripot.web.options import ServeOptions
from tripot.web.reviews import Reviews
from tripot.web.sittings import Sitting, Sittings
from tripot_evaluators.notices import CannotCompile

_USUAL_SEED = 1
Answer = Callable[[Any], Row]


class Site:
    """Making one reads every file that was named, so a bad one is refused at once."""

    def __init__(self, game: str, options: ServeOptions) -> None:
        check_writable(records := Path(options.record).expanduser().absolute())
        records_kept(records)
        self.records, self.catalogue = records, Catalogue(game, options)
        seed = _USUAL_SEED if options.seed is None else options.seed
        self.forecasts = Forecasts(self.catalogue, seed, options.workers)
        self.sittings = Sittings(self.catalogue, records, options.seed)
        self.reviews = Reviews(self.catalogue, records)

    def _shown(self, sitting: Sitting, *, has_acted: bool = False) -> Row:
        number = sitting.record and self.reviews.number_of(sitting.record)
        return sitting.shown(has_acted=has_acted) | {"number": number}

    def _at_sitting(self, act: Callable[[Sitting, Any], None]) -> Answer:
        def answer(asked: Any) -> Row:
            with (sitting := self.sittings.find(asked.id)).lock:
                if is_current := getattr(asked, "step", None) == len(sitting.match.made):
                    with self.sittings.put_back_on_failure(sitting):
                        act(sitting, asked)
                self.sittings.keep(sitting)
                return self._shown(sitting, has_acted=is_current)

        return answer

    def _lobby(self, asked: requests.OfGame) -> Row:
        unfinished, finished = (
            self.sittings.unfinished(asked.game),
            self.reviews.listing(asked.game),
        )
        return {"unfinished": unfinished, "finished": finished, "file": self.records.name}

    def _give_up(self, asked: requests.OfTable) -> Row:
        self.sittings.give_up(asked.id)
        return {}

    def _cancel(self, _: requests.Nothing) -> Row:
        self.forecasts.cancel()
        return {}

    def answers(self) -> dict[str, tuple[type[Settings], Answer]]:
        game, at_table = self.catalogue.game, self._at_sitting
        return {
            "games": (requests.Nothing, lambda _: {"games": self.catalogue.listing()}),
            "form": (requests.Form, lambda asked: rules_form.form(game(asked.game), asked)),
            "load-rules": (requests.Upload, lambda asked: rules_form.load(game(asked.game), asked)),
            "forecast": (requests.Forecast, self.forecasts.stage),
            "cancel": (requests.Nothing, self._cancel),
            "lobby": (requests.OfGame, self._lobby),
            "deal": (requests.Deal, lambda asked: self._shown(self.sittings.deal(asked))),
            "table": (requests.OfTable, at_table(lambda sitting, _: None)),
            "hand-over": (requests.AtStep, at_table(lambda sitting, _: sitting.hand_over())),
            "move": (requests.Move, at_table(lambda sitting, asked: sitting.move(asked.move))),
            "advance": (requests.AtStep, at_table(lambda sitting, _: sitting.advance())),
            "hint": (requests.OfTable, lambda asked: self.sittings.find(asked.id).hint()),
            "give-up": (requests.OfTable, self._give_up),
            "load-records": (requests.Upload, self.reviews.upload),
            "open": (requests.OfRecord, self.reviews.open_listed),
            "analyse": (requests.Analysis, self.reviews.analyse),
        }


def _reply(data: Row, status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")


def _fields(body: bytes) -> Row:
    try:
        check_nesting(text := body.decode())
        fields = json.loads(text)
    except ValueError as error:
        raise InputError(f"the request is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError("a request is a JSON object")
    return fields


def _answer(model: type[Settings], answer: Answer, body: bytes) -> Response:
    try:
        return _reply(answer(model.read(_fields(body), "key")))
    except InputError as error:
        return _reply({"error": str(error)}, 400)
    except Cancelled:
        return _reply({"error": "this work was cancelled, or took too long"}, 409)
    except (RunError, CannotCompile) as error:
        log.error(f"Error: {error}")
        cause, _, rest = str(error).partition("\n")  # The rest may show every card.
        return _reply({"error": cause + " (the terminal tells more)" * bool(rest)}, 500)
    except OSError as error:
        return _reply({"error": f"cannot write {error.filename}: {error.strerror}"}, 500)


def _route(name: str, model: type[Settings], answer: Answer) -> Route:
    async def endpoint(request: Request) -> Response:
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _reply({"error": "a request must be sent as application/json"}, 415)
        body, limit = bytearray(), requests.MAX_REQUEST_BYTES
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    return _reply({"error": f"the limit of a request is {limit >> 20} MB"}, 413)
        except ClientDisconnect:
            return _reply({}, 400)
        return await run_in_threadpool(_answer, model, answer, bytes(body))

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def make_app(site: Site, port: int) -> ASGIApp:
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css")):
        mimetypes.add_type(kind, suffix)  # Windows takes these from its registry, often wrongly.
    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    routes = [_route(name, *answer) for name, answer in site.answers().items()]
    return Guard(Starlette(routes=[*routes, Mount("/", files)]), port)
