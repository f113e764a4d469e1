"""Whose each entry of a download is, by the rules of the platform that made it."""
