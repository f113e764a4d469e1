"""What the autograder's zip holds, for the side that writes it and the side that reads it."""

from msgspec import Struct

AUTOGRADER_FILE = "autograder.json"
SEED_FILE = "seed"
COURSE_FOLDER = "course"


class Settings(Struct, frozen=True):
    assignments: tuple[str, ...]
    seconds: float  # Gradescope's time limit
    fingerprints: tuple[str, ...]  # of the cases, on the machine that made the zip
