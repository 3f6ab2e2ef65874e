"""Judging one case, and rolling out one case. Knows no store."""
