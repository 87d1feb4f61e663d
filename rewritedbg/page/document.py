"""The one file: a page's data, its style and its script, under a policy that allows no others."""

from __future__ import annotations

import base64
import hashlib
import zlib
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

import msgspec

from rewritedbg import __version__
from rewritedbg.page.data import Page
from rewritedbg.text import one_line
from rewritedbg.views.lines import Line, plain

_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("lines.js", "panes.js", "timeline.js", "main.js")


def document(page: Page, title: str, summary: Iterable[Line]) -> bytes:
    """`summary` is for a reader that runs no scripts."""
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # In base 64, no text of the user's can end its element.
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(page))).decode()
    html = Template(_asset("page.html")).substitute(
        policy=policy,
        version=__version__,
        title=escape(one_line(title)),
        summary=escape(plain(summary)),
        style=style,
        script=script,
        data=packed,
    )
    return html.encode()


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
