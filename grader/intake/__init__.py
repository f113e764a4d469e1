"""Turns what students hand in into data. Nothing here parses or runs their code."""
