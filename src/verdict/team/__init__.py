"""Whatever needs a server."""
