"""Reads a pipeline from flags, as mlir-opt spells them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from rewritedbg import pass_options
from rewritedbg.errors import SourceError, UserError, did_you_mean
from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.ir.syntax.cursor import Cursor, pattern
from rewritedbg.lowerings.passes import PASSES, Option, Pass, Unsupported
from rewritedbg.lowerings.pipeline import Invocation, Nested, Pipeline

# The engine always behaves as if it had been given these.
_ALWAYS_ON = ("allow-unregistered-dialect", "mlir-disable-threading")
_NAME = pattern(r"[\w.-]+")
_MAX_NUMBER = (1 << 24) - 1  # The width of MLIR's widest integer.


def parse_flags(flags: Sequence[str], passes: Mapping[str, Pass] = PASSES) -> Pipeline:
    """Raises `Unsupported` for a real pass or option that the engine lacks, else `UserError`."""
    pipeline: list[Invocation | Nested] = []
    texts, rest = [], iter(flags)
    for flag in rest:
        if not flag.startswith("-"):
            hint = f"; did you mean '--{flag}'?" if flag in passes else ": give one input file"
            raise UserError(f"unexpected argument '{flag}'{hint}")
        name, has_value, settings = flag.lstrip("-").partition("=")
        if name in ("pass-pipeline", "p"):
            texts.append(settings if has_value else next(rest, ""))
        elif name not in _ALWAYS_ON:
            pipeline.append(_invocation(name, settings, passes, MODULE))
    if len(texts) + bool(pipeline) > 1:
        raise UserError("--pass-pipeline cannot be used twice, or beside single passes")
    return _parse_text(texts[0], passes) if texts else pipeline


def _parse_text(text: str, passes: Mapping[str, Pass]) -> Pipeline:
    cursor = Cursor(text, "--pass-pipeline")

    def element(anchor: str) -> Invocation | Nested:
        start, name = cursor.offset, cursor.token(_NAME, "a pass or an op name")
        if cursor.at("("):
            return Nested(name, cursor.delimited("(", lambda: element(name), ")"))
        if not anchor:
            raise cursor.error(f"wrap the pipeline in its op, as in '{MODULE}({name})'", start)
        settings = ""
        if cursor.at("{"):
            end = cursor.group_end(cursor.offset)
            settings = text[cursor.offset : end]
            cursor.move_to(end)
        try:
            return _invocation(name, settings, passes, anchor)
        except Unsupported:
            raise
        except UserError as error:
            raise cursor.error(str(error), start) from None

    top = element("")
    if not cursor.at_end:
        raise cursor.expected("the end of the pipeline")
    assert isinstance(top, Nested)
    if top.anchor not in (MODULE, "any"):
        message = f"the pipeline must begin with '{MODULE}(', not '{top.anchor}('"
        raise SourceError(message, cursor.file, 1, 1, text)
    return top.pipeline


def _invocation(name: str, settings: str, passes: Mapping[str, Pass], anchor: str) -> Invocation:
    if name not in passes:
        upstream = Path(__file__).with_name("upstream_passes.txt").read_text("utf-8").split()
        if name in upstream or name.startswith("test-"):
            raise Unsupported(f"the engine does not have the pass '{name}'")
        hint = did_you_mean(name, [*passes, *upstream, "pass-pipeline"])
        raise UserError(f"unknown pass or option '{name}'{hint}")
    found = passes[name]
    if found.anchor and anchor not in (found.anchor, "any"):
        raise UserError(f"'{name}' runs on '{found.anchor}', and cannot be nested in '{anchor}'")
    given = {}
    for key, text, _ in pass_options.settings(settings):
        if key not in found.options:
            hint = (
                did_you_mean(key, found.options)
                or f"; it has: {', '.join(found.options) or 'none'}"
            )
            raise UserError(f"'{name}' has no option '{key}'{hint}")
        option = found.options[key]
        given[key] = _value(option, text, f"option '{key}' of '{name}'")
        if not option.modelled and given[key] != option.default:
            raise Unsupported(f"the engine does not have the option '{key}' of '{name}'")
    return Invocation(found, given)


def _value(option: Option, text: str, what: str) -> bool | int | str:
    if isinstance(option.default, bool):
        if (truth := pass_options.as_truth(text)) is None:
            raise UserError(f"{what} must be true or false, not '{text}'")
        return truth
    if isinstance(option.default, int):
        number = pass_options.as_number(text)
        if number is None or number > _MAX_NUMBER:
            octal = "; a leading 0 makes it octal" * (text.isdigit() and text[0] == "0")
            raise UserError(
                f"{what} must be a whole number up to {_MAX_NUMBER:,}, not '{text}'{octal}"
            )
        return number
    if option.choices and text not in option.choices:
        hint = did_you_mean(text, option.choices)
        raise UserError(f"{what} must be one of {', '.join(option.choices)}, not '{text}'{hint}")
    return text
