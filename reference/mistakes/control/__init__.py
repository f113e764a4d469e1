"""The known mistakes of control.py."""
