"""Answering only this machine's own page.

Another site's page can make a browser send requests to loopback, or point its own name there. The
browser says so in `Origin`, `Sec-Fetch-Site` or `Host`, and a page cannot change those.
"""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, names = app, (LOOPBACK, "localhost")
        self._hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if (host := headers.get("host", "").lower()) not in self._hosts:
            return f"this server answers only as {LOOPBACK} or localhost"
        follows_a_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if headers.get("origin") not in (None, f"http://{host}") or is_foreign > follows_a_link:
            return "this server answers only its own page"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        answer = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await answer(scope, receive, send_with_headers)
