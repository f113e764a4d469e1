"""The known mistakes of estimators.py."""
