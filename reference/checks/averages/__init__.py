"""The checks of averages.py."""
