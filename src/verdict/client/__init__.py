"""Calling a Verdict server: a typed method for each endpoint. No other package spells a path."""
