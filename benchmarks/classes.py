"""Made-up classes, the same in every run, in which no two submissions are alike."""

import ast
import builtins
import random
import re
import signal
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import yaml
from diagnosis import ANSWERS, BASES, source_of
from floor import call_seconds
from measuring import ROOT

from grader.course.key.keys import Keys
from grader.course.solution import Solution

STYLES = {"reference": ROOT / "reference", **BASES}
# Its files import each other, so only a student who hands in the whole course can have it.
INTERWOVEN = ROOT / "reference" / "solutions" / "odd"
CATALOGUED_SHARE = 0.75
PATIENCE_SECONDS = 5.0
PREFIXES = ("my", "the", "cur", "new", "this", "tmp", "own", "local")
REMARKS = ("see the slides", "checked by hand", "second try", "as in the handout", "tidy up later")

Files = dict[str, str]

_solution = cache(Solution)


@dataclass(frozen=True)
class Student:
    name: str
    files: Files
    wrong: bool


@dataclass(frozen=True)
class Slip:
    """A mistake: the functions that it replaces in one style's file."""

    style: str
    functions: dict[str, str]
    catalogued: bool


class _Endless(BaseException):
    pass


class Classes:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._slips = cache(lambda name: [*self._catalogued(name), *_uncatalogued(name)])
        self._ends = cache(self._run_to_the_end)

    def make(
        self,
        size: int,
        assignments: Sequence[str],
        wrong: float = 1 / 3,
        hanging: float = 0,
        mistakes: Sequence[int] = (1, 2),
        style: str = "",
    ) -> Iterator[Student]:
        """The shares `wrong` and `hanging` are spread evenly, so a class's start is like it all."""
        whole = len(assignments) == len(self._keys.course.assignments)
        for number in range(size):
            rng = random.Random(number)
            is_wrong, hangs = _falls_on(number, wrong), _falls_on(number, hanging)
            may_weave = whole and not (is_wrong or hangs or style)
            own = style or rng.choice([*STYLES, *["odd"] * may_weave])
            if own == "odd":
                files = {path.name: _solution(path).text for path in INTERWOVEN.glob("*.py")}
            else:
                homes = rng.choices(assignments, k=rng.choice(mistakes) * is_wrong)
                files = {
                    f"{name}.py": self._file(name, own, homes.count(name), rng, bool(style))
                    for name in assignments
                }
            if hangs:
                name = rng.choice(assignments)
                exercise = rng.choice(self._keys.course.assignments[name]).name
                files[f"{name}.py"] += f"\ndef {exercise}(*given):\n    while True:\n        pass\n"
            student = f"student{number:05}"
            personal = {path: _personal(files[path], student, rng) for path in sorted(files)}
            yield Student(student, personal, is_wrong or hangs)

    def _file(self, name: str, style: str, count: int, rng: random.Random, fixed: bool) -> str:
        """Mistakes that loop for ever are drawn again, since the peers would never finish."""
        while True:
            functions: dict[str, str] = {}
            for _ in range(count):
                free = [s for s in self._slips(name) if functions.keys().isdisjoint(s.functions)]
                if functions or fixed:
                    free = [slip for slip in free if slip.style == style]
                else:
                    catalogued = rng.random() < CATALOGUED_SHARE
                    free = [slip for slip in free if slip.catalogued == catalogued]
                if free:
                    slip = rng.choice(free)
                    style, functions = slip.style, functions | slip.functions
            source = _solution(STYLES[style] / f"{name}.py").as_submission(functions)
            if not count or not re.search(r"^\s*while |count\(", source, re.M):
                return source
            if self._ends(name, source):
                return source

    def _catalogued(self, name: str) -> Iterator[Slip]:
        for exercise in self._keys.practice(name).values():
            for mistake in exercise.mistakes:
                assert mistake.recipe
                yield Slip("reference", mistake.recipe.sources, catalogued=True)

    def _run_to_the_end(self, name: str, source: str) -> bool:
        def stop(*_: object) -> NoReturn:
            raise _Endless

        functions: dict[str, Any] = {}
        exec(source, functions)
        keys = self._keys.practice(name), self._keys.scoring(name)
        signal.signal(signal.SIGVTALRM, stop)
        try:
            for key in keys:
                signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
                call_seconds(functions, key)
        except _Endless:
            return False
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return True


def write_files(folder: Path, files: Files) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def write_class(folder: Path, students: Iterable[Student]) -> Path:
    for student in students:
        write_files(folder / student.name, student.files)
    return folder


def _falls_on(number: int, share: float) -> bool:
    """True for this share of the numbers, beginning with 0."""
    return number * share // 1 != (number - 1) * share // 1


def _uncatalogued(name: str) -> Iterator[Slip]:
    """The wrong answers of wrong_answers/ whose kind the catalogue did not set out to cover."""
    for exercise, entries in yaml.safe_load((ANSWERS / f"{name}.yaml").read_text("utf-8")).items():
        for entry in entries:
            if not entry.get("listed", True):
                nodes = ast.parse(source_of(name, exercise, entry)).body
                found = {n.name: ast.unparse(n) for n in nodes if isinstance(n, ast.FunctionDef)}
                yield Slip(entry["base"], found, catalogued=False)


def _personal(source: str, student: str, rng: random.Random) -> str:
    """The same program, with local names and comments of the student's own."""
    tree = ast.parse(source)
    shared = {*vars(builtins)}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            shared.add(statement.name)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        kept = shared | {node.arg for node in nodes if isinstance(node, ast.arg)}
        kept.update(*(node.names for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)))
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)} - kept
        renamed = {old: f"{rng.choice(PREFIXES)}_{old}{rng.randrange(9)}" for old in sorted(local)}
        for name in names:
            name.id = renamed.get(name.id, name.id)
    text = re.sub(
        r"^(?=def )", lambda _: f"# {rng.choice(REMARKS)}\n", ast.unparse(tree), flags=re.M
    )
    return f"# Handed in by {student}\n{text}\n"
