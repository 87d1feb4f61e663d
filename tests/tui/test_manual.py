import re
from pathlib import Path

from rewritedbg.session.actions import ACTIONS
from rewritedbg.session.breakpoints import FORMS

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "debugger.md").read_text("utf-8")


def test_the_manual_has_every_key_and_breakpoint():
    for action in ACTIONS:
        table = MANUAL.partition(f"### {action.group}\n")[2].partition("###")[0]
        row = rf"\| `{re.escape(action.key)}`.* \| {re.escape(action.title)} \|"
        assert not action.keys or re.search(row, table.replace("\\|", "|")), action.name
    for form in FORMS:
        assert f"| `{form}`" in MANUAL


def test_no_key_has_two_actions():
    keys = [key for action in ACTIONS for key in action.keys]
    assert len(keys) == len(set(keys))
