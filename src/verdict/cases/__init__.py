"""Case files in every format, and their labels."""
