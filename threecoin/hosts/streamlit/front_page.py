"""Additions to the HTML that Streamlit serves first, which must act before its own scripts do."""

from functools import cache
from pathlib import Path

from markupsafe import Markup
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from threecoin.hosts.streamlit.routes import file_paths
from threecoin.hosts.streamlit.server import answers_to
from threecoin.hosts.streamlit.static_files import whole_answer
from threecoin.ui.web.assets import in_every_language, old_browser_notice

_HEAD = Markup(
    '<link rel="stylesheet" href="{page_css}"><link rel="modulepreload" href="{page_js}">'
    '<link rel="preload" as="script" fetchpriority="low" href="{plotly_js}">'
)
_REFUSAL = Markup('<!doctype html><meta charset="utf-8"><title>threecoin</title><body style="margin:2em">{}')


@cache
def _additions() -> bytes:
    """The page's files then travel while Streamlit's are still starting up."""
    links = _HEAD.format(**{name.replace(".", "_"): path for name, path in file_paths().items()})
    polyfills = Path(__file__).with_name("polyfills.js").read_text("utf-8")
    return (links + old_browser_notice() + Markup(f"<script>{polyfills}</script>")).encode()


class FrontPage:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET" or not scope["path"].endswith("/"):
            return await self.app(scope, receive, send)
        if not answers_to(host := Request(scope).url.hostname or ""):
            refusal = _REFUSAL.format(in_every_language("host.not_allowed", name=host))
            return await HTMLResponse(refusal, 403)(scope, receive, send)
        # Neither compressed nor "not modified", so that there is a page to add to.
        plain = [header for header in scope["headers"] if not header[0].startswith((b"accept-enc", b"if-"))]
        start, body = await whole_answer(self.app, {**scope, "headers": plain}, receive)
        body = body.replace(b"<body>", b"<body>" + _additions())
        headers = MutableHeaders(scope=start)
        headers["content-length"] = str(len(body))
        del headers["etag"], headers["last-modified"]
        await send(start)
        return await send({"type": "http.response.body", "body": body})
