"""Choosing the file that holds an assignment, and gathering the files that it imports."""

import re
from pathlib import PurePosixPath

import msgspec

from grader.confined.protocol import Cell, Failed, Failure, Program, ReadNotebook, Survey
from grader.course.layout import PUBLIC_PACKAGE, Course
from grader.grading.candidates import candidates, is_exactly_named, is_named, is_notebook, stem
from grader.limits import MB
from grader.results import Note
from grader.running.runner import NOTEBOOK_READER, Lessons, Runner
from grader.work import Work

_IMPORTING = re.compile(r"^(?=.*import).*?(?:import ?\([^)]{0,400}|$)", re.M)


class Programs:
    """One submission's files. Whatever has to be parsed is parsed in a confined child."""

    def __init__(self, course: Course, work: Work, runner: Runner) -> None:
        self.candidates = candidates(course, work)
        self.notes: list[Note] = []
        self._course = course
        self.work = work
        self._runner = runner
        self._cells: dict[str, list[Cell] | Failure] = {}
        self._chosen: dict[str, str] = {}

    def chosen(self, assignment: str) -> str | None:
        paths = self.candidates.get(assignment, [])
        if paths and assignment not in self._chosen:
            self._chosen[assignment] = (
                paths[0] if len(paths) == 1 else self._choose(assignment, paths)
            )
        return self._chosen.get(assignment)

    def program(self, main: str) -> Program:
        """Raises Failed if the file cannot be read."""
        cells = self._read(main)
        if isinstance(cells, Failure):
            raise Failed(cells)
        program = Program(main, {main: cells}, {})
        waiting = [main]
        while waiting:
            for path, names in self._imported_by(waiting.pop(), main).items():
                if not isinstance(cells := self._read(path), Failure):
                    program.modules = dict.fromkeys(names, path) | program.modules
                    if path not in program.files:
                        program.files[path] = cells
                        waiting.append(path)
        program.modules = dict.fromkeys(_folders(list(program.modules)), "") | program.modules
        return program

    def listing(self) -> dict[str, str]:
        """The text of each .py file, and of each notebook that was read, for staff to look at."""
        paths = [path for path in self.work.files if path in self._cells or not is_notebook(path)]
        return {
            path: "\n\n".join(f"# cell {n}\n{text}" if n else text for n, text in cells)
            for path in paths
            if not isinstance(cells := self._read(path), Failure)
        }

    def _choose(self, assignment: str, paths: list[str]) -> str:
        started = {path: self._started(assignment, path) for path in paths}
        best = min(
            paths,
            key=lambda path: (
                not started[path],
                not is_named(path, assignment),
                -started[path],
                # Beside an untouched stub, it is the damaged notebook that needs explaining.
                not isinstance(self._read(path), Failure),
                not is_exactly_named(path, assignment),
                is_notebook(path),
                path.count("/"),
                path,
            ),
        )
        helpers = self._imported_by(best, best, renamed=False)
        rivals = [
            path
            for path in paths
            if started[path] and path not in helpers and self._read(path) != self._read(best)
        ]
        if rivals:
            message = (
                f"More than one file holds work on {assignment}. {best} was graded, and not "
                f"{', '.join(rivals[:5])}. Hand in only the one that should count."
            )
            self.notes.append(Note("ambiguous", message))
        return best

    def _started(self, assignment: str, path: str) -> int:
        cells = self._read(path)
        if isinstance(cells, Failure):
            return 0
        outcomes, _ = self._runner.ask(Survey(path, cells), Lessons())
        names = set(outcomes[0].value) if outcomes else set()
        exercises = self._course.functions[assignment]
        if "*" in names and self._imported_by(path, path, renamed=False):
            return len(exercises)
        return len(names.intersection(exercises))

    def _read(self, path: str) -> list[Cell] | Failure:
        if path not in self._cells:
            content = self.work.files[path]
            cells = self._notebook(content) if is_notebook(path) else [Cell.of(0, content)]
            if isinstance(cells, str):
                self._cells[path] = Failure("syntax", f"{path} {cells}, so it could not be graded.")
                self.notes.append(
                    Note("unreadable", f"{path} {cells}. Save it again, or hand in a .py file.")
                )
            else:
                self._cells[path] = cells
        return self._cells[path]

    def _notebook(self, content: bytes) -> list[Cell] | str:
        """The cells, or what is wrong with the file."""
        self._runner.warm([NOTEBOOK_READER])
        outcomes, _ = self._runner.ask(ReadNotebook(content), Lessons())
        if outcomes and outcomes[0].failure:
            return outcomes[0].failure.message
        cells = msgspec.convert(outcomes[0].value, list[Cell]) if outcomes else None
        limit = self._course.settings.limits.source_mb
        if cells is None or sum(len(cell.text) for cell in cells) > limit * MB:
            return f"is too large to read (the limit is {limit:g} MB of code)"
        return cells

    def _imported_by(self, importer: str, main: str, renamed: bool = True) -> dict[str, list[str]]:
        """The files that the importer's import lines mention, with their dotted names.

        With `renamed`, an assignment's name stands for the file chosen for it, however named.
        """
        cells = self._read(importer)
        if isinstance(cells, Failure) or len(self.work.files) == 1:
            return {}
        lines = "\n".join(line for cell in cells for line in _IMPORTING.findall(cell.text))
        rules = self._runner.rules
        given = rf"from ({PUBLIC_PACKAGE})?\.({'|'.join(rules.public_modules)})\b.*"
        words = {
            word for word in re.findall(r"\w+", re.sub(given, "", lines)) if not rules.allows(word)
        }
        found: dict[str, list[str]] = {}
        home = PurePosixPath(main).parent
        nearest_first = sorted(
            self.work.files,
            key=lambda path: (
                PurePosixPath(path).parent != home,
                is_notebook(path),
                path.count("/"),
            ),
        )
        for name in sorted(words & self.candidates.keys()) if renamed else ():
            if main not in self.candidates[name] and (path := self.chosen(name)):
                found[path] = [name]
        for path in nearest_first:
            names = _dotted_names(path)
            if names and names[0] in words and path != importer:
                taken = {name for known in found.values() for name in known}
                if free := [
                    name for name in names if name not in taken and set(name.split(".")) <= words
                ]:
                    found.setdefault(path, []).extend(free)
        return found


def _dotted_names(path: str) -> list[str]:
    """`a/b/c.py` may be imported as `c`, `b.c` or `a.b.c`."""
    parts = [*PurePosixPath(path).parent.parts, stem(path)]
    if parts[-1] == "__init__":
        parts.pop()
    return [".".join(parts[start:]) for start in reversed(range(len(parts)))]


def _folders(names: list[str]) -> list[str]:
    return [name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)]
