"""Talking to servers: a Verdict server, and GitHub."""
