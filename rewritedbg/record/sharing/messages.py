"""A tool's own words, as a trace may hold them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rewritedbg.record.sharing.variables import Variables
from rewritedbg.record.sharing.weights import ir_without_weights
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev

_QUOTED_SOURCE = r"(?m)^(?:.*\n)?[ \t]*\^[~^]*$\n?"
_OUTSIDE = "the tool failed; what it said is left out, since it may quote other functions"


def shareable(ending: Sequence[ev.Event], source: Source) -> list[ev.Event]:
    """The last events of a run, whose messages are taken from its standard error."""

    def cleaned(message: str) -> str:
        message = Variables(source.tool).hidden_in(re.sub(_QUOTED_SOURCE, "", message).rstrip())
        if source.keep_constants:
            return message
        return ir_without_weights(message.encode(errors="replace"))[0].decode()

    def shared(event: ev.Event) -> ev.Event:
        if isinstance(event, ev.Diagnostic) and source.only_function:
            return replace(event, message=_OUTSIDE, location="")
        if isinstance(event, ev.Diagnostic | ev.Crash):
            return replace(event, message=cleaned(event.message))
        return event

    def is_kept(event: ev.Event) -> bool:
        return not (source.only_function and getattr(event, "severity", "") == "note")

    return list(map(shared, filter(is_kept, ending)))
