"""Skills, and the challenges that test them."""
