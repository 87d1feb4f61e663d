"""The first decision at which two runs part. Ids and the spelling of names never count."""

from rewritedbg.report.diff.comparing import Comparison, compare

__all__ = ["Comparison", "compare"]
