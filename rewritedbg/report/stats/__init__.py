"""Attempts, successes, rollbacks and casts, by pass and by pattern."""

from rewritedbg.report.stats.counting import Stats, stats

__all__ = ["Stats", "stats"]
