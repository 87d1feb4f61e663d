"""Runs a tool again up to one attempt, and attaches gdb or lldb there."""
