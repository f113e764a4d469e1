"""Edits that fit the exercises of several assignments."""
