"""The catalogue of known mistakes: one file for each assignment, and the ideas that they share."""
