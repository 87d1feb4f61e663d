"""Questions answered by running again: checked advice, and reduction."""
