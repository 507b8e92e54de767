"""Who may call what, and with how large a body. It is all settled before a body is read."""

import secrets

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pyaclmoa.service.hub import Hub

MEGABYTE = 1 << 20
LARGEST_BODY, LARGEST_FILE, LARGEST_VISIT = 32 * MEGABYTE, 256 * MEGABYTE, MEGABYTE

_FOR_ANYONE = ("/", "/label", "/openapi.json")
_FOR_LABELLERS, _FOR_FILES = "/api/labelling", "/api/files"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Everything needs the owner's token, except the pages' files and the labellers' one path."""

    def __init__(self, app: ASGIApp, hub: Hub) -> None:
        self._app, self._hub = app, hub

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, headers = scope["path"], MutableHeaders(scope=scope)
        is_open = path in _FOR_ANYONE or path.startswith("/pages/")
        limit = {_FOR_FILES: LARGEST_FILE, _FOR_LABELLERS: LARGEST_VISIT}.get(path, LARGEST_BODY)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            _require_within(limit, received := received + len(message.get("body", b"")))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if is_open else "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            if not is_open:
                _require_own_site(headers)
                self._require_token(headers, path)
            _require_within(limit, int(headers.get("content-length", 0)))
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await reply(scope, receive, send_with_headers)
        headers["content-type"] = "application/json"  # `curl -d` calls any body a form.
        await self._app(scope, receive_within_limit, send_with_headers)

    def _require_token(self, headers: Headers, path: str) -> None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        given = token.strip().encode() if scheme.lower() == "bearer" else b""
        if secrets.compare_digest(given, self._hub.owner_token.encode()):
            return
        if not secrets.compare_digest(given, self._hub.labelling_token.encode()):
            problem = "The token is wrong" if given else "There is no token"
            remedy = "send the header 'Authorization: Bearer TOKEN' with the one that serve printed"
            raise HTTPException(401, f"{problem}: {remedy}.", {"WWW-Authenticate": "Bearer"})
        if path != _FOR_LABELLERS:
            raise HTTPException(403, "The labelling link can only label: use the API's token.")


def _require_own_site(headers: Headers) -> None:
    """Browsers say where a call comes from. A proxy may change `Host`, so that comes second."""
    if site := headers.get("sec-fetch-site"):
        is_own = site in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        is_own = origin is None or origin.partition("://")[2] == headers.get("host")
    if not is_own:
        raise HTTPException(403, "Other sites' pages cannot call this API: call it from a server.")


def _require_within(limit: int, size: int) -> None:
    if size > limit:
        raise HTTPException(
            413, f"The body is past the limit of {limit // MEGABYTE} MB: send it in smaller parts."
        )
