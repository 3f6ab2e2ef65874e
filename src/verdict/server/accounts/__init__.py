"""Workspaces, keys, members and sign-in."""
