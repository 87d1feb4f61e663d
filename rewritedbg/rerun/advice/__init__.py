"""Looks for a change of pipeline that mends a failure, and reruns to see that it does."""

from rewritedbg.rerun.advice.search import Advice, advise

__all__ = ["Advice", "advise"]
