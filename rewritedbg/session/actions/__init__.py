"""The one table of what the debugger can do. Keys, footer, help and palette all come from it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rewritedbg.session.actions import (
    cases,
    finding,
    following,
    looking,
    native,
    outside,
    rerunning,
    saving,
    stepping,
)
from rewritedbg.session.session import Action, Session
from rewritedbg.trace import Sort


def _group(
    group: str, *rows: tuple[str, str, str, Callable[[Session], object] | None]
) -> list[Action]:
    return [Action(name, tuple(keys.split()), group, title, run) for name, keys, title, run in rows]


FOOTER = {
    "next": "next rewrite",
    "previous": "previous",
    "into": "step",
    "back": "back",
    "passes": "passes",
    "why": "why",
    "find": "find",
    "diff_step": "diff",
    "follow": "follow",
    "side_by_side": "side by side",
    "continue": "continue",
    "explain": "explain",
    "breakpoints": "break",
    "inspect": "inspect",
    "tried": "tried",
    "spell_out": "spell out",
    "committed": "committed",
    "rules": "target",
    "filter": "filter",
    "go_to": "go to",
    "quit": "quit",
}
"""The word for each action in the footer, from the most needed on."""

# fmt: off
ACTIONS = [
    *_group(
        "Step",
        ("next", "n", "Next rewrite", partial(stepping.rewrite, forwards=True)),
        ("previous", "N", "Previous rewrite", partial(stepping.rewrite, forwards=False)),
        ("into", "s", "Step into: the very next step", stepping.into),
        ("back", "p", "Back to the step before", stepping.back),
        ("over", "}", "Step over what is nested", stepping.over),
        ("back_over", "{ P", "Back, over what is nested", stepping.back_over),
        ("out", "o", "Out: past the step around this one", stepping.out),
        ("up", "O", "Up to the step around this one", stepping.up),
        ("continue", "c", "Continue to a breakpoint", partial(stepping.run, forwards=True)),
        ("reverse", "C", "Continue backwards", partial(stepping.run, forwards=False)),
        ("first", "home <", "The input: step 0", stepping.first),
        ("last", "end >", "Last step", stepping.last),
        ("go_to", "g", "Go to a step by number", stepping.go_to),
        ("return", "backspace", "Return from the last jump", stepping.jump_back),
    ),
    *_group(
        "Find",
        ("why", "w", "Why it failed: the findings", finding.why),
        ("find", "/", "Find in steps and IR", None),
        ("next_match", ".", "Next match", partial(finding.match, forwards=True)),
        ("previous_match", "comma", "Previous match", partial(finding.match, forwards=False)),
        ("breakpoints", "b", "Add or remove a breakpoint", None),
        ("break_here", "B", "Break on this pattern or op", finding.break_here),
        ("passes", "l", "The pipeline, as a tree", None),
        ("cases", "L", "List the commands and cases", cases.list_cases),
        ("failed_case", "", "Go to the case that failed", cases.open_failed_case),
        ("next_pass", "]", "Next pass", partial(finding.to_pass, forwards=True)),
        ("previous_pass", "[", "Previous pass", partial(finding.to_pass, forwards=False)),
        ("filter", "f", "Hide or show the idle steps", finding.hide_all),
        ("hide_legal", "", "Hide legal verdicts", partial(finding.hide, sort=Sort.LEGAL)),
        ("hide_folds", "", "Hide failed folds", partial(finding.hide, sort=Sort.IDLE_FOLD)),
        ("hide_passes", "", "Hide idle passes", partial(finding.hide, sort=Sort.IDLE_PASS)),
    ),
    *_group(
        "Follow the selection",
        ("follow", "F", "Step through only this function or op", following.toggle),
        ("inspect", "i", "Where it came from, what it became", looking.inspect),
        ("tried", "a", "All that was tried on it, and why not", looking.tried),
        ("definition", "U", "Go to its definition", looking.definition),
        ("user", "u", "Go to its next user", looking.next_user),
        ("birth", "m", "Go to the step that made it", looking.birth),
        ("replacement", "M", "Go to the step that replaces it", looking.replacement),
        ("clear", "escape", "Clear it, or go back to the picker", looking.clear),
    ),
    *_group(
        "Look",
        ("diff_step", "d", "Before and after this step", partial(looking.view, view="step")),
        ("diff_pass", "D", "Before and after this pass", partial(looking.view, view="pass")),
        ("side_by_side", "|", "Before and after side by side", looking.side_by_side),
        ("committed", "v", "The IR as if committed", partial(looking.view, view="committed")),
        ("spell_out", "#", "Spell out aliases and folded attributes", looking.spell_out),
        ("rules", "t", "Target rules and type answers", looking.rules),
        ("explain", "x", "Explain what the driver is doing", None),
    ),
    *_group(
        "Arrange",
        ("source", "S", "Show or hide the source", None),
        ("wrap", "backslash", "Wrap long lines, or cut them", None),
        ("zoom", "z", "Zoom the focused pane", None),
        ("taller", "+", "Make the focused pane taller", None),
        ("shorter", "-", "Make it shorter", None),
        ("wider", ")", "Make it wider", None),
        ("narrower", "(", "Make it narrower", None),
        ("reset_sizes", "=", "Give the panes their first sizes", None),
        ("theme", "T", "Light or dark", None),
    ),
    *_group(
        "Change and run again",
        ("edit_source", "e", "Edit the source at this op", outside.edit_source),
        ("edit_pattern", "E", "Edit this step's pattern or other code", outside.edit_pattern),
        ("find_return", "I", "Find the return that this pattern took", native.find_return),
        ("gdb", "!", "Stop gdb or lldb in this pattern", native.debug),
        ("rerun", "r", "Reload, rerun, stay on this op", rerunning.rerun),
        ("disable", "X", "Disable this pattern and rerun", rerunning.disable),
        ("enable", "R", "Rerun with all patterns and no advice", rerunning.enable_all),
        ("advise", "A", "Try pipelines that may mend it", rerunning.advise),
        ("apply_advice", "", "Apply the advice", rerunning.apply_advice),
    ),
    *_group(
        "Other",
        ("copy", "y", "Copy the function, or the pane", None),
        ("copy_module", "Y", "Copy the module in generic form", outside.copy_module),
        ("save", "ctrl+s", "Save the trace", saving.save),
        ("reproduce", "W", "Save a reproducer for this pass", saving.reproduce),
        ("help", "? f1", "Help", None),
        ("quit", "q ctrl+c", "Quit", None),
    ),
]
# fmt: on
