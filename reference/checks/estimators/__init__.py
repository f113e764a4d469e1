"""The checks of estimators.py."""
