"""SPIR-V: its words, its types and its text."""
