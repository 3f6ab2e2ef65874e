"""What runs add up to, and how two of them differ. Pure."""
