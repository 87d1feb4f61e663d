"""The debugger. It reads only traces."""
