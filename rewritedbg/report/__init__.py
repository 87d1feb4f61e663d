"""Questions answered from a trace alone, as data, and their plain-text form."""
