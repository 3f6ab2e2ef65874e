"""The folder: its settings, its lock, its history, and the files that references name."""
