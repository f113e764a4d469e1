"""Wrong ideas that turn up in more than one assignment, by topic. Each has one id and one hint.

An assignment's catalogue gives an idea its forms with `made_by`.
"""
