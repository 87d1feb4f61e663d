"""`--reconcile-unrealized-casts`."""

from rewritedbg.conversion import reconcile_casts
from rewritedbg.lowerings.passes import Pass

PASS = Pass("reconcile-unrealized-casts", lambda op, options: [reconcile_casts])
