"""A run or a lesson as one HTML file. All is worked out here; its script only looks things up."""
