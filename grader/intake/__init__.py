"""Turns files, archives and spreadsheets into data. Nothing here parses or runs students' code."""
