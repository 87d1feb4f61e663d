"""One declaration for each op. A module or package here is named after its dialect."""
