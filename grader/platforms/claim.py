"""What every platform's reader of downloads returns."""

from msgspec import Struct

from grader.intake.tree import Entry
from grader.model.result import Note
from grader.model.work import Submission

# Canvas and Moodle name a group's work just as they name a person's, so only the name can tell.
GROUP_WORD = r"(?:team|group|groupe|gruppe|grupo|gruppo|grupp|groep|equipo|[eé]quipe)"


class Claim(Struct, frozen=True, kw_only=True):
    """Says that an entry at the top of a download belongs to a student."""

    entry: Entry
    owner: Submission  # its `student` has yet to be made unique and safe as a file name
    handed_in: Entry | None  # the entry under the name that the student gave it; None if not work
    whole: bool = False  # `handed_in` is the platform's folder, and its content is the work
    attempt: str = ""  # equal for the entries of one attempt
    task: str = ""  # the platform's assignment; an attempt replaces only those at the same one
    twin: int = 0  # tells apart different people with the same `student`
    note: Note | None = None
