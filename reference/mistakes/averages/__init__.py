"""The known mistakes of averages.py."""
