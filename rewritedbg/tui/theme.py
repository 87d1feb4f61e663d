"""The two themes, and the style of each role of text in any theme."""

from __future__ import annotations

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from rewritedbg.views.lines import Role, Tone

DARK = Theme(
    name="rewritedbg-dark",
    primary="#74a7f7",
    secondary="#5cc8c0",
    accent="#c9a0f5",
    success="#86cf86",
    warning="#e8b96a",
    error="#f4798a",
    foreground="#d2d7e4",
    background="#14161d",
    surface="#1c1f29",
    panel="#262a38",
)
LIGHT = Theme(
    name="rewritedbg-light",
    primary="#1d5bc4",
    secondary="#08736d",
    accent="#8039c0",
    success="#1c7a33",
    warning="#985d00",
    error="#c4253d",
    foreground="#252a35",
    background="#fcfbf8",
    surface="#f3f1ec",
    panel="#e5e2da",
    dark=False,
)
COLOURLESS = "ansi-dark"
"""With NO_COLOR set, this one leaves the terminal's own colours alone."""

_ROLE_COLOURS: dict[Role, str] = {
    **dict.fromkeys(("op", "key", "link", "heading"), "primary"),
    **dict.fromkeys(("cast", "chart", "keyword", "symbol", "pattern"), "accent"),
    **dict.fromkeys(("warning", "literal", "block"), "warning"),
    "type": "secondary",
    "good": "success",
    "bad": "error",
}
_FADES: dict[Role, float] = {"": 0.12, "muted": 0.38, "faint": 0.62, "chart": 0.45}
_BOLD = ("strong", "heading", "key", "pattern")
_TINTS: dict[Tone, str] = {
    "added": "success",
    "removed": "error",
    "changed": "warning",
    "current": "primary",
}


class Inks:
    """The styles of one theme on one background. Colour is never the only signal."""

    def __init__(self, theme: Theme, ground: Color) -> None:
        self.is_ansi, self._ground = theme.ansi, ground
        self._variables = theme.to_color_system().generate()
        self._prefix = "" if theme in (DARK, LIGHT) or theme.ansi else "text-"
        self.style = cache(self._style)

    def _colour(self, name: str) -> Color:
        return Color.parse(self._variables[name])

    def _style(
        self, role: Role = "", tone: Tone = "", cursor: bool = False, selected: bool = False
    ) -> Style:
        name = _ROLE_COLOURS.get(role)
        colour = self._colour(self._prefix + name if name else "foreground")
        marks = Style(bold=role in _BOLD or selected or None, underline=selected or None)
        if self.is_ansi:
            dim = role in ("muted", "faint") or tone == "doomed"
            bold = tone == "current"
            return Style(color=colour.rich_color, dim=dim, bold=bold, reverse=cursor) + marks
        ground = self._ground
        if tone in _TINTS:
            ground = ground.blend(self._colour(_TINTS[tone]), 0.13)
        if cursor:
            ground = ground.blend(self._colour("foreground"), 0.15)
        fade = _FADES.get(role, 0)
        colour = (ground + colour).blend(ground, max(fade, 0.5) if tone == "doomed" else fade)
        if selected:
            ground = ground.blend(self._colour("warning"), 0.3)
        return Style(color=colour.rich_color, bgcolor=ground.rich_color) + marks


_inks: dict[tuple[str, Color], Inks] = {}


def inks_of(theme: Theme, ground: Color) -> Inks:
    if (theme.name, ground) not in _inks:
        _inks[theme.name, ground] = Inks(theme, ground)
    return _inks[theme.name, ground]
