"""An exercise, and how to spot one in a file without parsing it."""

import re
from typing import NamedTuple

# A line of a notebook's code begins after the quote that opens its JSON string.
_DEFINITION = re.compile(rb'(?P<top>^|")?def[ \t]+(?P<name>[\w\x80-\xff]{1,200})', re.M)


class Exercise(NamedTuple):
    """One thing that students write and that is scored: a function of an assignment's file."""

    assignment: str
    name: str


def definitions(source: bytes, *, top_level: bool = False) -> dict[str, int]:
    """The names that a script or notebook seems to define, each with the offset of its last.

    This runs on students' files in the grader's own process, so it is one search in linear time.
    """
    return {
        found["name"].decode(errors="replace"): found.start()
        for found in _DEFINITION.finditer(source.removeprefix(b"\xef\xbb\xbf"))
        if found["top"] is not None or not top_level
    }
