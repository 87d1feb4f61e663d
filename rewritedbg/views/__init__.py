"""What there is to see at a step, as data and as lines. `show` and the debugger share these."""
