"""Projects, their versions, and the numbers reported for them."""
