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
from tripot.web.scratch import Scratch
from tripot.web.sittings import Sitting, Sittings
from tripot.web.studies import Studies
from tripot.web.work import Task, Workshop, failure_told
from tripot_evaluators.notices import CannotCompile

_USUAL_SEED = 1
Answer = Callable[[Any], Row]


class Site:
    """Making one reads every file that was named, so a bad one is refused at once."""

    def __init__(self, game: str, options: ServeOptions) -> None:
        check_writable(records := Path(options.record).expanduser().absolute())
        records_kept(records)
        self.catalogue = Catalogue(game, options)
        seed = _USUAL_SEED if options.seed is None else options.seed
        self.forecasts = Forecasts(self.catalogue, seed, options.workers)
        self.sittings = Sittings(self.catalogue, records, options.seed)
        self.reviews = Reviews(self.catalogue, records)
        self.studies = Studies(self.catalogue, seed, options.workers)
        self.workshop = Workshop(self.catalogue.scratch)

    def close(self) -> None:
        self.forecasts.cancel()
        self.workshop.close()
        self.catalogue.scratch.close()

    def _games(self, _: requests.Nothing) -> Row:
        try:
            return {"games": self.catalogue.listing()}
        except InputError as error:  # The game's file was broken after the server started.
            log.error(f"Error: {error}")
            raise

    def _started(self, kind: str, task_for: Callable[[Any], Task]) -> Answer:
        return lambda asked: self.workshop.start(kind, task_for(asked))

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

    def _lobby(self, asked: requests.Lobby) -> Row:
        self.catalogue.argument(asked.game)
        return {"unfinished": self.sittings.unfinished(asked.game)} | self.reviews.lobby(asked)

    def _give_up(self, asked: requests.OfTable) -> Row:
        self.sittings.give_up(asked.id)
        return {}

    def _cancel(self, _: requests.Nothing) -> Row:
        self.forecasts.cancel()
        return {}

    def answers(self) -> dict[str, tuple[type[Settings], Answer]]:
        game, at_table = self.catalogue.game, self._at_sitting
        return {
            "games": (requests.Nothing, self._games),
            "form": (requests.Form, lambda asked: rules_form.form(game(asked.game), asked)),
            "new-key": (requests.Naming, lambda asked: rules_form.new_key(game(asked.game), asked)),
            "load-rules": (requests.Upload, lambda asked: rules_form.load(game(asked.game), asked)),
            "forecast": (requests.Forecast, self.forecasts.stage),
            "forecast-table": (requests.Forecast, self.forecasts.table),
            "cancel": (requests.Nothing, self._cancel),
            "empty-log": (requests.OfGame, self.studies.empty_log),
            "calibrate": (requests.Playtests, self._started("calibrate", self.studies.calibrate)),
            "balance": (requests.Targets, self._started("balance", self.studies.balance)),
            "checkup": (requests.OfRules, self._started("checkup", self.studies.checkup)),
            "work": (requests.OfWork, self.workshop.shown),
            "stop": (requests.Stop, self.workshop.stop),
            "download": (requests.Download, self.workshop.download),
            "lobby": (requests.Lobby, self._lobby),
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


def _answer(model: type[Settings], answer: Answer, body: bytes) -> tuple[Row, int]:
    try:
        return answer(model.read(_fields(body), "key")), 200
    except InputError as error:
        return {"error": str(error)}, 400
    except Cancelled:
        return {"error": "this work was cancelled, or took too long"}, 409
    except (RunError, CannotCompile) as error:
        return {"error": failure_told(error)}, 500
    except OSError as error:
        return {"error": f"cannot write {error.filename}: {error.strerror}"}, 500


def _route(scratch: Scratch, name: str, model: type[Settings], answer: Answer) -> Route:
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
        data, status = await run_in_threadpool(_answer, model, answer, bytes(body))
        return _reply(scratch.veiled(data), status)

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def make_app(site: Site, port: int) -> ASGIApp:
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css")):
        mimetypes.add_type(kind, suffix)  # Windows takes these from its registry, often wrongly.
    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    routes = [
        _route(site.catalogue.scratch, name, *answer) for name, answer in site.answers().items()
    ]
    return Guard(Starlette(routes=[*routes, Mount("/", files)]), port)
