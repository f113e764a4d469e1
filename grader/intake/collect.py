"""Gathering the code of one submission, within the limits."""

from collections import deque
from collections.abc import Iterable

from grader.intake.budget import Budget, largest_mb
from grader.intake.clutter import contents
from grader.intake.names import brief, role, source_suffix, stem
from grader.intake.tree import Entry, File, Folder, Refused, Unreadable, os_refusal
from grader.model.limits import MB, Limits
from grader.model.result import Note
from grader.model.work import Work

MOST_LISTED = 10

Found = tuple[str, int, File]  # the path of its folder with a closing slash, the depth, the file


def collect(entries: Iterable[Entry], limits: Limits, *, note_other_files: bool = True) -> Work:
    """The .py and .ipynb files in and below `entries`, with notes on what was not read."""
    collector = _Collector(limits)
    collector.gather(list(entries), "", depth=0, nesting=0)
    return Work(collector.files, collector.notes(note_other_files))


class _Collector:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.budget = Budget(limits)
        self.files: dict[str, bytes] = {}
        self.files_left = limits.files
        self.bytes_left = limits.unpacked_mb * MB
        self.refusals = _Listing()
        self.renamed = _Listing()
        self.others = _Listing()

    def gather(self, entries: list[Entry], prefix: str, depth: int, nesting: int) -> None:
        """Take one folder or archive. Archives come last, so they cannot use up the limits."""
        found = sorted(self._find(entries, prefix, depth), key=_priority)
        archives = [item for item in found if role(item[2].name) == "archive"]
        admitted = [
            (self._reserve_name(folder, file), folder, file)
            for folder, _, file in found[: len(found) - len(archives)]
            if self._admit(folder, file)
        ]
        for key, folder, file in sorted(admitted, key=lambda item: item[2].position):
            try:
                self.files[key] = file.read()
            except Unreadable as error:
                del self.files[key]
                self._refuse(folder + file.name, str(error))
        for folder, level, file in sorted(archives, key=lambda item: item[2].position):
            self._unpack(folder, file, level, nesting + 1)

    def _find(self, entries: list[Entry], prefix: str, depth: int) -> list[Found]:
        found: list[Found] = []
        waiting = deque((prefix, depth, entry) for entry in entries)
        while waiting:
            folder, level, entry = waiting.popleft()
            path = folder + entry.name
            if isinstance(entry, Refused):
                self._refuse(path, entry.reason)
            elif isinstance(entry, Folder) and entry.name.startswith("."):
                self.others.add(brief(f"{path}/"))
            elif isinstance(entry, Folder):
                waiting += ((f"{path}/", level + 1, e) for e in self._list(path, entry, level))
            elif (kind := role(entry.name)) == "other":
                self.others.add(brief(path))
            elif kind == "unsupported archive":
                self._refuse(path, "this kind of archive can't be read; hand in a zip instead")
            else:
                found.append((folder, level, entry))
        return found

    def _list(self, path: str, folder: Folder, depth: int) -> list[Entry]:
        try:
            if depth >= self.limits.folder_depth:
                raise Unreadable(f"it is more than {self.limits.folder_depth} folders deep")
            entries = contents(folder)
            self.budget.visit(len(entries))
        except Unreadable as error:
            self._refuse(path, str(error))
            return []
        return entries

    def _admit(self, folder: str, file: File) -> bool:
        """Charge the file to the limits, or refuse it."""
        limits, size = self.limits, _memory_for(file)
        if size > (most := largest_mb(file.name, limits)) * MB:
            reason = f"it is larger than the limit of {most:g} MB"
        elif self.files_left == 0:
            reason = f"the submission has more than the limit of {limits.files} files"
        elif size > self.bytes_left:
            reason = f"it takes the submission past the limit of {limits.unpacked_mb:g} MB"
        else:
            self.files_left -= 1
            self.bytes_left -= size
            return True
        self._refuse(folder + file.name, reason)
        return False

    def _reserve_name(self, folder: str, file: File) -> str:
        base, suffix = folder + stem(file.name), source_suffix(file.name)
        key, copy = base + suffix, 1
        while key in self.files:
            copy += 1
            key = f"{base} ({copy}){suffix}"
        if key.lower() != (folder + file.name).lower():
            self.renamed.add(f"{brief(folder + file.name)} was read as {brief(key)}.")
        self.files[key] = b""
        return key

    def _unpack(self, folder: str, file: File, depth: int, nesting: int) -> None:
        from grader.intake.archives import open_archive

        path = folder + file.name
        if nesting > self.limits.archive_depth:
            self._refuse(path, f"archives are nested more than {self.limits.archive_depth} deep")
        elif self._admit(folder, file):
            try:
                self.budget.unpack(_memory_for(file))
                with file.open() as stream:
                    root, problem = open_archive(stream, self.budget)
                    if problem:
                        self.refusals.add(f"{brief(path)} was read only in part: {problem}.")
                    self.gather(self._list(path, root, depth), f"{path}/", depth, nesting)
            except OSError as error:
                self._refuse(path, str(os_refusal(error)))
            except Unreadable as error:
                self._refuse(path, str(error))
            self.bytes_left += _memory_for(file)

    def _refuse(self, path: str, reason: str) -> None:
        self.refusals.add(f"{brief(path)} was not read: {reason}.")

    def notes(self, note_other_files: bool) -> list[Note]:
        notes = [Note("unreadable", line) for line in self.refusals.lines("{} more were not read.")]
        notes += [Note("info", line) for line in self.renamed.lines("{} more were renamed.")]
        if note_other_files and (others := ", ".join(self.others.lines("and {} more"))):
            notes.append(Note("info", f"Not graded (hidden, or not .py or .ipynb): {others}."))
        return notes


def _memory_for(file: File) -> int:
    """An archive on disk is read in place, so its size costs nothing."""
    return file.size if file.packed or role(file.name) != "archive" else 0


def _priority(found: Found) -> tuple[bool, int, bool, int]:
    """Shallow before deep, prediction.py before prediction.py.txt, and small before large."""
    _, depth, file = found
    inexact = not file.name.endswith((".py", ".ipynb"))
    return role(file.name) == "archive", depth, inexact, file.size // (MB // 4)


class _Listing:
    """The first few of a list that students can make as long as they like."""

    def __init__(self) -> None:
        self.first: list[str] = []
        self.more = 0

    def add(self, line: str) -> None:
        if len(self.first) < MOST_LISTED:
            self.first.append(line)
        else:
            self.more += 1

    def lines(self, rest: str) -> list[str]:
        return [*self.first, rest.format(self.more)] if self.more else self.first
