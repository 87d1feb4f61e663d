"""Cuts a failing input, and then its pipeline, down to what still fails for the same cause."""
