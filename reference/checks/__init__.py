"""The checks: a folder for each assignment, and `shared` for the builders that several use.

A folder's files are read in alphabetical order, and an exercise's checks run in that order.
"""
