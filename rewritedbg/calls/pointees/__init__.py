"""llc's `emit-intrinsics`, which works out what each opaque pointer points to.

The first answer mostly stays, so the order in which llc looks is kept, with its oddities.
"""
