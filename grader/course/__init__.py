"""A course on disk: its settings, its reference solutions and its secret seed."""
