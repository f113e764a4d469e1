"""Grading from inside other tools."""
