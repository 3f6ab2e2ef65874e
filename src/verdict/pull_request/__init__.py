"""The pull-request action."""
