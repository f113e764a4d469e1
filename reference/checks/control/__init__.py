"""The checks of control.py."""
