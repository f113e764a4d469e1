"""`grader release`: the kit that students work in."""

import io
import re
import zipfile
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from grader.course.finding import find_course
from grader.course.importing import blaming_author
from grader.course.key.building import PRACTICE_SEED, Assignment
from grader.course.key.keys import Keys
from grader.course.key.storing import StoredExercise, freeze
from grader.course.stubs import stub_text
from grader.errors import UsageError
from grader.grading.validation import insist_on_a_right_reference
from grader.kit.assembly import Part, assemble
from grader.kit.folder import Delivery, KitFolder
from grader.pool import process_pool
from grader.steady import steadily
from grader.storage import Files, write_whole


@dataclass
class Release:
    files: dict[str, str]  # each assignment in the kit, with the file that students hand in
    earlier: list[str]  # the assignments that are there only from an earlier release
    written: list[str]  # paths in the kit that are new or were brought up to date
    kept: list[str]  # paths that someone has changed, and that were left as they are
    remarks: list[str]


def write_kit(
    folder: Path,
    *,
    assignments: Sequence[str] = (),
    notebooks: bool = False,
    kit_url: str | None = None,
    zip_file: Path | None = None,
    course: Path | None = None,
) -> Release:
    """Write the kit of these assignments, by default all, and of those already in the folder."""
    found = find_course(course, authoring=True)
    found.require_staff("release")
    names = found.select(assignments) or list(found.assignments)
    _check_options(notebooks, kit_url, zip_file)
    kit = KitFolder(folder, found)
    # Earlier keys are made anew, so that they all fit the one grader that the kit installs.
    wanted = kit.record.assignments | dict.fromkeys(names, Delivery(notebooks, kit_url or ""))
    forms = {name: wanted[name] for name in found.assignments if name in wanted}
    sources = [Assignment(found, name) for name in forms]
    insist_on_a_right_reference(Keys(found), list(forms))
    with process_pool() as pool:
        keys = _frozen_keys(sources, pool)
    parts = [
        Part(each.name, forms[each.name], stub_text(each), keys[each.name]) for each in sources
    ]
    files, remarks = assemble(found, parts)
    kit.fill(files, forms)
    if zip_file:
        write_whole(zip_file, _zipped(files))
    return Release(
        {part.name: part.file for part in parts},
        [name for name in forms if name not in names],
        kit.written,
        kit.kept,
        remarks,
    )


def _check_options(notebooks: bool, kit_url: str | None, zip_file: Path | None) -> None:
    if kit_url and not notebooks:
        raise UsageError("--kit-url tells notebooks where the kit is. Add --notebooks.")
    if kit_url and not re.fullmatch(r"(https?|file)://\S+", kit_url, re.I):
        raise UsageError(
            f"{kit_url!r} is not a web address. Give --kit-url the whole link to the kit's zip, "
            "from https:// on and with no spaces."
        )
    if zip_file and zip_file.suffix.lower() != ".zip":
        raise UsageError(f"{zip_file} does not end in .zip. Give --zip a name such as kit.zip.")


def _frozen_keys(
    assignments: Sequence[Assignment], pool: Executor
) -> dict[str, list[StoredExercise]]:
    """The practice keys, worked out in full, one exercise to a core."""
    jobs = [
        (assignment.name, pool.submit(steadily, _frozen, assignment, exercise))
        for assignment in assignments
        for exercise in assignment.checks
    ]
    keys: dict[str, list[StoredExercise]] = {assignment.name: [] for assignment in assignments}
    # disable=None hides the bar unless it goes to a terminal.
    for name, job in tqdm(jobs, "Working out answers", unit="exercise", leave=False, disable=None):
        keys[name].append(job.result())
    return keys


def _frozen(assignment: Assignment, exercise: str) -> StoredExercise:
    key = assignment.key(PRACTICE_SEED)
    with blaming_author(assignment.course):
        return freeze(key[exercise])


def _zipped(files: Files) -> bytes:
    """The kit as it was made, and so with none of the work that its folder may hold."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    return stream.getvalue()
