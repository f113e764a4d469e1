"""The checks of prediction.py."""
