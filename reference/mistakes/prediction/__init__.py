"""The known mistakes of prediction.py."""
