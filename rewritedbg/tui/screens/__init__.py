"""The debugger's own screen, the picker before it, and the dialogs over it."""
