"""A file for each thing that a user asks on this machine. Each takes a request, and returns data."""
