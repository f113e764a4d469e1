"""Where top-level statements begin in source that does not parse."""

from parso.grammar import load_grammar

# Loaded on import, while files can still be opened.
_GRAMMAR = load_grammar(version="3.10")


def statement_starts(text: str) -> list[int]:
    """Line numbers, from 0."""
    module = _GRAMMAR.parse(text)
    positions = (child.start_pos for child in module.children if child.type != "newline")
    return [line - 1 for line, column in positions if column == 0]
