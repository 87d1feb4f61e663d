"""Lessons: real runs with a guide. A lesson is data, as docs/lessons.md describes.

Only `screen`, `guide`, `actions` and `editor` need Textual: lessons are listed and checked
without it.
"""
