"""The catalogue of known mistakes, with a folder for each assignment.

`ideas` holds the ids and hints that assignments have in common, and `shared` their common edits.
"""
