"""The root cause of each failure in a trace. docs/failures.md describes the kinds."""

from rewritedbg.report.why.coverage import all_clear, doubt
from rewritedbg.report.why.finding import Cause, Evidence, Finding
from rewritedbg.report.why.inquiry import findings

__all__ = ["Cause", "Evidence", "Finding", "all_clear", "doubt", "findings"]
