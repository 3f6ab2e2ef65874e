"""Rubrics: their schema, their versions, the questions they ask and how answers are scored. Pure."""
