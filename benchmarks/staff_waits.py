"""What an instructor waits for. Each class's marks are confirmed before its time is given."""

import re
import statistics
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
from classes import Student, write_class
from downloads import canvas_download, in_notebooks
from measuring import GRADER, ROOT, Command, run, timed
from ours import batch_command, confirm_marks, results
from tables import goal, megabytes, seconds
from waiting import ONE, Bench, Rows

from grader.grading.grader import Grader
from grader.model.work import Work

MIXED = "a third wrong"


def right(bench: Bench) -> Rows:
    for size in bench.options.sizes:
        yield _class_row(bench, "all right", bench.classes.make(size, ONE, wrong=0))


def wrong(bench: Bench) -> Rows:
    for size in bench.options.sizes:
        yield _class_row(bench, "all wrong", bench.classes.make(size, ONE, wrong=1))


def hanging(bench: Bench) -> Rows:
    for size in bench.options.sizes:
        students = bench.classes.make(size, ONE, wrong=0, hanging=0.1)
        yield _class_row(bench, "a tenth hang in one exercise", students)


def notebooks(bench: Bench) -> Rows:
    for size in bench.options.sizes:
        students = map(in_notebooks, bench.classes.make(size, ONE))
        yield _class_row(bench, f"notebooks, {MIXED}", students)


def archive(bench: Bench) -> Rows:
    """Also what pages and exports add to it, and a second run with nothing changed."""
    jobs = bench.options.jobs
    for size in bench.options.sizes:
        students, out = list(bench.classes.make(size, ONE)), bench.folder()
        download = canvas_download(bench.folder() / "canvas", students, *ONE, "td_lambda")
        command = [*batch_command(download.archive, out, ONE, jobs), *download.options]
        only = [sys.executable, ROOT / "benchmarks/grading_only.py", download.archive, *ONE, jobs]
        (grading, whole, again), printed = zip(*map(_heard, (only, command, command)), strict=True)
        confirm_marks(results(out), sum(not student.wrong for student in students))
        exported = (out / "canvas-import.csv").is_file()
        if int(printed[0]) != size or "Graded 0;" not in printed[2] or not exported:
            sys.exit("\n".join(["The download was not graded as planned:", *printed]))
        zipped = megabytes(download.archive.stat().st_size)
        label = f"`batch`, {size} `prediction` in a messy Canvas zip ({zipped}), {MIXED}"
        yield label, seconds(whole), "with a roster, a policy and overrides"
        share = whole / grading - 1
        words = f"add {share:.0%} to {seconds(grading)} of grading alone; at most 25%"
        label = f"of that, for {size}: JSON, pages and exports"
        yield label, seconds(whole - grading), goal(words, share <= 0.25)
        most = max(whole / 5, 2)
        verdict = goal(f"at most {seconds(most)}", again <= most)
        yield f"the same {size} again, with nothing changed", seconds(again), verdict


def cpu(bench: Bench) -> Rows:
    """In this process and its runner, with the keys built. Each repeat has other mistakes."""
    names, count = bench.assignments, bench.options.repeats
    for name in names:
        bench.keys.practice(name)
    make = partial(bench.classes.make, assignments=names, mistakes=[3], style="reference")
    students = [*make(1 + count, wrong=0), *make(count, wrong=1)]
    times, graded = [], []
    with Grader(bench.keys, insist=True) as grader:
        for student in students:
            work = Work({path: text.encode() for path, text in student.files.items()})
            start = _family_cpu()
            graded.append(grader.grade(student.name, grader.open(work), names))
            times.append(_family_cpu() - start)
    confirm_marks(graded, 1 + count)
    clean, mistaken = statistics.median(times[1:-count]), statistics.median(times[-count:])
    yield "CPU, the reference's whole course", seconds(clean), goal("at most 0.5 s", clean <= 0.5)
    verdict = goal(f"{mistaken / clean:.2f}× that; at most 2×", mistaken <= 2 * clean)
    yield "CPU, the same with three mistakes", seconds(mistaken), verdict


def validate(bench: Bench) -> Rows:
    for name in bench.options.validate or bench.assignments:
        took = timed(partial(run, [GRADER, "validate", "-a", name])).wall
        yield f"`validate -a {name}`", seconds(took), ""


def release(bench: Bench) -> Rows:
    def into_a_new_folder() -> None:
        folder = bench.folder()
        run([GRADER, "release", folder / "kit", "--zip", folder / "kit.zip"])

    yield "`release --zip`, the whole course", seconds(timed(into_a_new_folder).wall), ""


def scale(bench: Bench) -> Rows:
    first_each = None
    for size in bench.options.scale_sizes:
        students, out = list(bench.classes.make(size, ONE)), bench.folder()
        with _peak_memory() as peaks:
            took = _grade(bench, students, out)
        each = took / size
        first_each = first_each or each
        growth = f"{seconds(each)} each, {each / first_each:.2f}× the first class's"
        yield f"`batch`, {size:,} `prediction`, {MIXED}", seconds(took), growth
        verdict = goal("under 500 MB", max(peaks) < 500e6)
        yield f"the main process's peak memory for {size:,}", megabytes(max(peaks)), verdict
        yield f"report.html for {size:,}", megabytes((out / "report.html").stat().st_size), ""


def _class_row(bench: Bench, kind: str, made: Iterable[Student]) -> tuple[str, str, str]:
    students = list(made)
    took = _grade(bench, students, bench.folder())
    each = f"{seconds(took / len(students))} each"
    return f"`batch`, {len(students)} `prediction`, {kind}", seconds(took), each


def _grade(bench: Bench, students: Sequence[Student], out: Path) -> float:
    folder = write_class(bench.folder(), students)
    took = timed(partial(run, batch_command(folder, out, ONE, bench.options.jobs))).wall
    confirm_marks(results(out), sum(not student.wrong for student in students))
    return took


def _heard(command: Command) -> tuple[float, str]:
    """Its seconds, and what it prints."""
    printed: list[str] = []
    return timed(lambda: printed.append(run(command))).wall, printed[0]


def _family_cpu() -> float:
    """Of this process and its descendants, living or ended."""
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [me, *me.children(recursive=True)])


@contextmanager
def _peak_memory() -> Iterator[list[int]]:
    """Readings of the kernel's high-water mark for the `grader` that this process has started."""
    peaks: list[int] = []
    over = threading.Event()

    def read() -> None:
        main: list[psutil.Process] = []
        while not over.wait(0.05):
            with suppress(OSError, psutil.Error):
                main = main or [
                    c for c in psutil.Process().children() if str(GRADER) in c.cmdline()
                ]
                for process in main:
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peaks.extend(1024 * int(kb) for kb in re.findall(r"VmHWM:\s*(\d+)", status))

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield peaks
    finally:
        over.set()
        reader.join()
