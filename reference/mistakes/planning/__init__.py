"""The known mistakes of planning.py."""
