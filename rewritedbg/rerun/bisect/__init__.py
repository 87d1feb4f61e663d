"""Finds the rewrite that turns a good run into a bad one. docs/bisect.md describes how."""
