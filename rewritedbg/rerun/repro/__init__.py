"""One pass taken out of its pipeline: the IR before it, and a command that runs just that pass."""
