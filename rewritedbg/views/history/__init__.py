"""Where an op came from and what it became, for the debugger and for `rewritedbg history`."""
