"""Mistakes in a compiler's own code: misuse of the rewriter, usual slips, and invalid IR."""

from rewritedbg.report.why.misuse.callbacks import slip_in_verdict
from rewritedbg.report.why.misuse.invalid_ir import blame
from rewritedbg.report.why.misuse.outcomes import leaves_its_op
from rewritedbg.report.why.misuse.review import latent_misuses, with_misuses
from rewritedbg.report.why.misuse.slips import slip_around

__all__ = [
    "blame", "latent_misuses", "leaves_its_op", "slip_around", "slip_in_verdict", "with_misuses",
]  # fmt: skip
