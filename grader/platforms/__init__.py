"""One module for each learning platform, and what they share.

A platform's `claims` says whose each entry of its download is, and its `layout` says what each
column of its sheet holds. `recognise` tries them all.
"""
