"""`grader` beside otter-grader, nbgrader, gradescope-utils and pytest, on the same work.

    python benchmarks/peers.py [ROW ...]

The peers are installed from PyPI into an environment of their own. Each gets the cases of the key
that `grader` uses, the same submissions and the same number of workers. No time is printed until
the peer has given every check of every student the score that `grader` gave.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import platformdirs
from classes import Classes, Student, write_class
from floor import floor_seconds
from measuring import GRADER, Timing, medians, run, side_by_side, timed, workspace
from ours import Scores, batch_command, check_scores, confirm_marks, results
from peer_cases import Suite, store_suite
from peer_environment import PEERS, PeerEnvironment, our_size
from peer_tools import FAST, SLOW, Peer
from tables import goal, megabytes, print_header, print_row, print_setting, seconds

from grader.course.key.keys import Keys
from grader.model.result import Result

ONE = ("prediction",)
ROWS = ("batch", "slow", "course", "check", "help", "starts", "sizes")


class Comparison:
    """Has a method for each of ROWS."""

    def __init__(self, options: argparse.Namespace, scratch: Path, keys: Keys) -> None:
        self._options, self._scratch, self._keys = options, scratch, keys
        self._workers: int = options.jobs
        self._environment = PeerEnvironment(options.cache.resolve() / "peers")
        self._classes = Classes(keys)
        self._suite = cache(self._store)
        self._notes: dict[str, str] = {}

    def print(self, rows: Sequence[str]) -> None:
        print_setting("Beside the peers", {name: self._environment.version(name) for name in PEERS})
        print(
            f"\nEvery tool has {self._workers} workers. A class is timed once, after an untimed "
            f"run on one student; a single command is the median of {self._options.repeats}. A "
            "third of a class has one or two mistakes, unless it is called right."
        )
        print_header("Work", "Against", "Theirs", "Ours", "Ratio", "Goal")
        for row in rows:
            getattr(self, row)()
        print("", *(f"- {subject}: {note}." for subject, note in self._notes.items()), sep="\n")

    def batch(self) -> None:
        self._race(self._options.size, ONE, dict.fromkeys(FAST, 4), overhead_goal=0.015)

    def slow(self) -> None:
        self._race(self._options.slow_size or self._options.size, ONE, dict.fromkeys(SLOW, 20))

    def course(self) -> None:
        size = self._options.course_size or self._options.size
        self._race(size, tuple(self._keys.course.assignments), dict.fromkeys(FAST, 2))

    def check(self) -> None:
        wrong, right = students = list(self._classes.make(2, ONE, style="reference"))
        folder = write_class(self._folder(), students)
        peers = [self._peer(kind, self._suite(ONE, False), students, 1) for kind in FAST + SLOW]

        def ours(student: str) -> bool:
            command = [GRADER, "check", folder / student]
            return "Full marks!" in run(command, exits=(0, 1))

        def confirm(name: str, passes: Callable[[str], bool], student: Student) -> None:
            if passes(student.name) == student.wrong:
                sys.exit(f"{name} misjudges {student.name} in one check.")

        tools = {"grader": ours} | {peer.name: peer.passes for peer in peers}
        bare = 'python -c "import numpy, pytest"'
        goals = {"pytest": 1, "otter-grader": 8}
        for student, kind in ((right, "right"), (wrong, "wrong")):
            tasks: dict[str, Callable[[], object]] = {
                name: partial(confirm, name, passes, student) for name, passes in tools.items()
            }
            if student.wrong:  # the slow peers only show that they can fail it
                for slow in SLOW:
                    tasks.pop(slow.name)()
            tasks[bare] = partial(run, [sys.executable, "-c", "import numpy, pytest"])
            times = medians(tasks, self._options.repeats)
            work, mine = f"`check`, one {kind} `prediction`", times.pop("grader")
            _at_most(work, f"`{bare}`", times.pop(bare), mine, 1.5)
            for name, theirs in times.items():
                _faster(work, name, theirs, mine, goals.get(name))

    def help(self) -> None:
        tasks = {
            "ours": partial(run, [GRADER, "--help"]),
            "bare": partial(run, [sys.executable, "-c", "import click"]),
        }
        times = medians(tasks, self._options.repeats)
        _at_most("`grader --help`", '`python -c "import click"`', times["bare"], times["ours"], 1.5)

    def starts(self) -> None:
        size = self._options.size
        mine = self._ours(list(self._classes.make(size, ONE, wrong=0)), ONE)[0]
        start = partial(run, [sys.executable, "-c", "import numpy"])
        bare = timed(lambda: side_by_side([start] * size, self._workers))
        against = f'{size} starts of `python -c "import numpy"`'
        _at_most(f"`batch`, {size} right `prediction`", against, bare.wall, mine.wall, 0.5)

    def sizes(self) -> None:
        mine = our_size()
        for name in PEERS:
            theirs = self._environment.size(name)
            ratio = f"{mine / theirs:.2f}× its size"
            print_row("installed", name, megabytes(theirs), megabytes(mine), ratio, "")
        self._notes["Installed"] = "each tool with all that it requires, numpy and gymnasium"

    def _race(
        self,
        size: int,
        assignments: tuple[str, ...],
        goals: dict[type[Peer], int],
        overhead_goal: float | None = None,
    ) -> None:
        what = "`prediction`" if assignments == ONE else "whole-course"
        work = f"`batch`, {size} {what}"
        students = list(self._classes.make(size, assignments))
        suite = self._suite(assignments, True)
        alone = self._ours(students[:1], assignments)[0]
        mine, graded = self._ours(students, assignments)
        scores = {result.student: check_scores(result) for result in graded}
        for kind, factor in goals.items():
            peer = self._peer(kind, suite, students, self._workers)
            peer.passes(students[0].name)
            theirs = timed(peer.grade)
            _confirm_agreement(peer.name, peer.scores(), scores)
            _faster(work, peer.name, theirs.wall, mine.wall, factor)
        self._notes[work] = (
            f"{', '.join(kind.name for kind in goals)} and `grader` "
            f"({graded[0].provenance.confinement}) agree on all {size * len(suite.tests):,} scores "
            f"({len(suite.tests)} checks, {suite.cases} cases)"
        )
        if borrowing := sum(test.borrows for test in suite.tests):
            self._notes[work] += (
                f". For {borrowing} checks that are more than a comparison of numbers, the peers "
                "call our drivers and judges as a library, on stored answers. Where a replay is "
                "too long to store, they follow it with the reference, as we do"
            )
        if list(goals) == FAST:
            floor = floor_seconds(write_class(self._folder(), students), assignments, self._keys)
            _overhead(f"CPU for each of {size} {what}", floor, mine, alone, size, overhead_goal)
            self._notes["The floor"] = (
                "the calls of the students' functions on the same cases, with their drivers, in "
                "one warm process. Ours includes diagnosis, JSON, pages and the gradebook"
            )

    def _ours(
        self, students: Sequence[Student], assignments: Sequence[str]
    ) -> tuple[Timing, list[Result]]:
        folder, out = write_class(self._folder(), students), self._folder()
        self._warm_up(tuple(assignments))
        timing = timed(partial(run, batch_command(folder, out, assignments, self._workers)))
        graded = results(out)
        confirm_marks(graded, sum(not student.wrong for student in students))
        return timing, graded

    def _warm_up(self, assignments: tuple[str, ...]) -> None:
        place = self._scratch / "-".join(("warm", *assignments))
        if not place.exists():
            write_class(place / "class", self._classes.make(1, assignments))
            run(batch_command(place / "class", place / "out", assignments, 1))

    def _peer(
        self, kind: type[Peer], suite: Suite, students: Sequence[Student], workers: int
    ) -> Peer:
        self._notes[kind.name] = kind.method
        return kind(self._environment, self._folder(), suite, students, workers)

    def _store(self, assignments: tuple[str, ...], secret: bool) -> Suite:
        key = self._keys.scoring if secret else self._keys.practice
        return store_suite(self._folder(), {name: key(name) for name in assignments})

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))


def _confirm_agreement(peer: str, theirs: Scores, ours: Scores) -> None:
    differences = [
        f"{student}, {check}: {given}, and from grader {score}"
        for student, scores in ours.items()
        for check, score in scores.items()
        if (given := theirs.get(student, {}).get(check)) != score
    ]
    if differences:
        sys.exit("\n".join([f"{peer} disagrees on {len(differences)} scores:", *differences[:20]]))


def _faster(work: str, against: str, theirs: float, ours: float, least: float | None) -> None:
    verdict = goal(f"at least {least}×", theirs / ours >= least) if least else ""
    ratio = f"{theirs / ours:.2f}× as fast"
    print_row(work, against, seconds(theirs), seconds(ours), ratio, verdict)


def _at_most(work: str, against: str, theirs: float, ours: float, most: float) -> None:
    verdict = goal(f"at most {most}×", ours / theirs <= most)
    ratio = f"{ours / theirs:.2f}× its time"
    print_row(work, against, seconds(theirs), seconds(ours), ratio, verdict)


def _overhead(
    work: str, floor: float, ours: Timing, alone: Timing, size: int, most: float | None
) -> None:
    """`alone` is a class of one, which shows what the start costs."""
    least = floor / size
    shares = {work: ours.cpu / size, f"{work}, less the start": (ours.cpu - alone.cpu) / (size - 1)}
    for label, each in shares.items():
        verdict = goal(f"at most {seconds(most)}", each - least <= most) if most else ""
        above = f"{seconds(each - least)} above"
        print_row(label, "the floor", seconds(least), seconds(each), above, verdict)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; by default, all")
    add("--size", type=int, default=200, help="students in a class (default: 200)")
    add("--slow-size", type=int, help="the same for `slow`: otter-grader and nbgrader")
    add("--course-size", type=int, help="the same for `course`: the whole course")
    add("--repeats", type=int, default=5, help="runs of a single command (default: 5)")
    add("-j", "--jobs", type=int, default=2, help="workers for every tool (default: 2)")
    cache_folder = platformdirs.user_cache_path("grader-benchmarks")
    add("--cache", type=Path, default=cache_folder, help="keeps the peers (default: %(default)s)")
    options = parser.parse_args()
    if not set(options.rows) <= set(ROWS):
        parser.error(f"choose rows from {', '.join(ROWS)}")
    if min(options.size, options.slow_size or 2, options.course_size or 2) < 2:
        parser.error("a class needs at least 2 students")
    with workspace() as (scratch, keys):
        Comparison(options, scratch, keys).print(options.rows or ROWS)


if __name__ == "__main__":
    main()
