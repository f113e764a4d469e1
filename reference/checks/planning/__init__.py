"""The checks of planning.py."""
