"""Checking from Python, and above all from a running notebook."""
