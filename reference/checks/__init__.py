"""The checks: one file for each assignment, under its name, and the cases that they share."""
