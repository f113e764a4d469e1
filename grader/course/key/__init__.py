"""The answer key: cases, and what the reference and each known mistake give on them."""
