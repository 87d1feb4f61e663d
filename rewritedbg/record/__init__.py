"""Turns each kind of source into a trace."""
