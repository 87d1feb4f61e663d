"""Looks through all that a saved trace holds."""

from rewritedbg.trace import events as ev
from rewritedbg.trace import load


def saved(cli, *arguments):
    ran = cli("record", "-o", "run.rwtrace", *arguments)
    assert "rewritedbg: error" not in ran.err
    return load("run.rwtrace")


def everything(trace):
    return repr([trace.header, *trace.events])


def texts(trace):
    return [each.text for each in trace.events if isinstance(each, ev.Text)]
