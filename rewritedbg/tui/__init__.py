"""The debugger. It reads only traces, and is handed a callable when it may ask for a new one."""
