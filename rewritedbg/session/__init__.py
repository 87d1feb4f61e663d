"""Finding a step: by breakpoint, by search, on the timeline, or again after a rerun."""
