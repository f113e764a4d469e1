"""Every limit on a submission. A course changes them under [limits] in course.toml."""

from typing import Annotated

from msgspec import Meta, Struct

MB = 1024 * 1024

Count = Annotated[int, Meta(gt=0)]
Amount = Annotated[float, Meta(gt=0)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    source_mb: Amount = 2.0  # one .py file, or the code in one notebook
    notebook_mb: Amount = 100.0  # one notebook, saved output included
    unpacked_mb: Amount = 250.0  # all that is read of one submission, archives unpacked
    files: Count = 500  # files read of one submission
    folder_depth: Count = 32
    archive_depth: Count = 4  # archives inside archives
    call_seconds: Amount = 3.0  # CPU time of one call, or of one top-level statement
    exercise_seconds: Amount = 20.0  # CPU time of all the calls of one exercise
    idle_seconds: Amount = 10.0  # sleeping or waiting in one exercise
    memory_mb: Count = 512
    output_characters: Count = 2000  # prints kept of one call
    answer_items: Count = 100_000  # numbers in one return value
