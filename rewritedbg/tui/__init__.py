"""The debugger in a terminal: the Textual screens and widgets that show a session."""
