"""Two guided tours, and their certificates."""
