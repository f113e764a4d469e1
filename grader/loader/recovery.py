"""Where a statement ends, in source that Python refuses."""

from collections.abc import Iterable, Iterator

from parso.python.token import PythonTokenTypes
from parso.python.tokenize import tokenize_lines
from parso.utils import parse_version_string

_VERSION = parse_version_string("3.10")


def line_ends(lines: Iterable[str]) -> Iterator[int]:
    """The numbers, from 1, of the lines that end outside every string and bracket.

    parso reads on past errors, and no further than it is asked to.
    """
    for token in tokenize_lines((f"{line}\n" for line in lines), version_info=_VERSION):
        if token.type is PythonTokenTypes.NEWLINE:
            yield token.start_pos[0]


# parso compiles its patterns on first use. Done on import, that serves every child.
list(line_ends([""]))
