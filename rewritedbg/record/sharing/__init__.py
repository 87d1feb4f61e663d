"""Keeps out of a trace what its user would not want to publish; see docs/sharing.md."""
