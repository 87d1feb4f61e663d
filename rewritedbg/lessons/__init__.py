"""Lessons: real runs with a guide. A lesson is data, as docs/lessons.md describes."""
