"""The drivers and judges of the exercises that a plain comparison cannot grade."""
