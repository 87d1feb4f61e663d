"""One module for each command. Each defines `command`, which returns the exit status."""
