"""One person's walk through a run: the cursor, breakpoints, search, reruns and every action.

It needs no UI toolkit. A front end is a `Display`.
"""
