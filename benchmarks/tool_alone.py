"""Records a tool, and prints the CPU seconds of the tool alone: `tool_alone TRACE TOOL ARG…`."""

import resource
import sys

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    trace, *command = sys.argv[1:]
    recording = recording_of(Source(tool=(*command, "-o", "/dev/null")))
    before = children_seconds()
    recording.save(trace)
    print(children_seconds() - before)
