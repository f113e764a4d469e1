"""Telling from a folder's entries which platform made it."""

from collections.abc import Callable

from grader.intake.platforms import blackboard, brightspace, canvas, gradescope, moodle, plain
from grader.intake.platforms.claim import Claim
from grader.intake.tree import Entry, Folder
from grader.model.work import Platform

# The more distinctive names come first: a Canvas name is just words and numbers.
_READERS: dict[Platform, Callable[[list[Entry]], list[Claim]]] = {
    "gradescope": gradescope.claims,
    "moodle": moodle.claims,
    "brightspace": brightspace.claims,
    "blackboard": blackboard.claims,
    "canvas": canvas.claims,
}
OWN_FILES = {"gradescope": gradescope.OWN_FILE, "brightspace": brightspace.OWN_FILE}


def recognise(entries: list[Entry]) -> tuple[Platform, list[Claim]]:
    """The platform that explains most entries, so that one student's file name can't decide it."""
    best: tuple[Platform, list[Claim]] | None = None
    most = 0
    for platform, read in _READERS.items():
        claims = read(entries)
        claimed = {claim.entry.name for claim in claims}
        against = sum(plain.is_container(entry) for entry in entries if entry.name not in claimed)
        votes = len(claimed)
        if platform == "canvas":  # which makes no folders, and must win outright
            votes = sum(not isinstance(claim.entry, Folder) for claim in claims)
            against += 1
        if votes > most and votes >= against:
            best, most = (platform, claims), votes
    return best or ("plain", plain.claims(entries))
