"""The local runner and its store."""
