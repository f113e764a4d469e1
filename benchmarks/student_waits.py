"""What a student waits for. An exit status of 0 from `check` confirms full marks."""

import shutil
import signal
import statistics
import subprocess
import sys
import sysconfig
import time
import venv
from functools import partial
from itertools import cycle, islice

import nbformat
from classes import write_files
from downloads import in_notebooks
from measuring import GRADER, ROOT, medians, run, timed
from nbclient import NotebookClient
from tables import goal, megabytes, seconds
from waiting import Bench, Rows

from grader.course.importing import import_from
from grader.figures import figures_of

CHECK = [GRADER, "check"]
NOISE = 1.1  # "as fast" allows this ratio between two medians
READY = "Watching for a save"


def first(bench: Bench) -> Rows:
    """Python and the libraries keep their bytecode, as pip compiles what it installs."""
    work, times = bench.folder(bench.student()), []
    for _ in range(bench.options.repeats):
        copy = bench.folder()
        shutil.copy(ROOT / "course.toml", copy)
        for package in ("grader", "assignments", "reference"):
            uncompiled = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / package, copy / package, ignore=uncompiled)
        times.append(
            timed(partial(run, [sys.executable, "-m", "grader", "check", work], copy)).wall
        )
        if not (copy / "grader" / "loader" / "__pycache__").is_dir():
            sys.exit("The copy with no bytecode was not the one that ran.")
    yield "first `check` of `prediction`, with no bytecode", seconds(statistics.median(times)), ""


def check(bench: Bench) -> Rows:
    for name in bench.assignments:
        right = bench.median(CHECK, bench.folder(bench.student([name])))
        wrong = bench.median(CHECK, bench.folder(bench.student([name], wrong=True)), status=1)
        yield f"`check`, `{name}`", seconds(right), f"{seconds(wrong)} with a mistake"
    whole = bench.median(CHECK, bench.folder(bench.student(bench.assignments)))
    yield "`check`, the whole course", seconds(whole), ""


def notebook(bench: Bench) -> Rows:
    student = bench.student()
    folders = {f"{plots} plots": bench.folder(in_notebooks(student, plots)) for plots in (10, 100)}
    everyone = {"script": bench.folder(student), **folders}
    tasks = {name: partial(run, CHECK, folder) for name, folder in everyone.items()}
    times = medians(tasks, bench.options.repeats)
    for name, folder in folders.items():
        size = megabytes((folder / "prediction.ipynb").stat().st_size)
        added = times[name] - times["script"]
        verdict = goal(f"adds {seconds(added)} to a .py file's time; at most 0.2 s", added <= 0.2)
        yield (
            f"`check`, a `prediction` notebook with {name} ({size})",
            seconds(times[name]),
            verdict,
        )


def kit(bench: Bench) -> Rows:
    """The kit's wheels go into a new environment, which borrows the libraries of this one."""
    released, place = bench.folder(), bench.folder()
    run([GRADER, "release", released])
    venv.create(place, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", place / "bin" / "python"]
    run([*pip, "install", "--no-deps", "--no-index", "-r", "requirements.txt"], released)
    write_files(
        next(place.glob("lib/*/site-packages")), {"lent.pth": sysconfig.get_path("purelib")}
    )
    in_kit = [place / "bin" / "grader", "check"]
    run([in_kit[0], "seed"], released, exits=[2])  # only a kit refuses this
    for name, wrong in (("prediction", False), ("prediction", True), ("control", False)):
        work = bench.folder(bench.student([name], wrong))
        commands = {"kit": in_kit, "checkout": CHECK}
        tasks = {
            at: partial(run, words, work, exits=[int(wrong)]) for at, words in commands.items()
        }
        times = medians(tasks, bench.options.repeats)
        ratio = times["kit"] / times["checkout"]
        verdict = goal(f"{ratio:.2f}× the checkout's time; at most {NOISE}×", ratio <= NOISE)
        label = f"`check` in a kit, `{name}`{' with a mistake' * wrong}"
        yield label, seconds(times["kit"]), verdict


def plugin(bench: Bench) -> Rows:
    for wrong in (False, True):
        work = bench.folder(bench.student(wrong=wrong))
        took = bench.median([sys.executable, "-m", "pytest", "-q"], work, status=int(wrong))
        yield f"`pytest`, `prediction`{' with a mistake' * wrong}", seconds(took), ""


def kernel(bench: Bench) -> Rows:
    place = {"metadata": {"path": str(bench.folder())}}
    client = NotebookClient(nbformat.v4.new_notebook(), resources=place)

    def execute(source: str) -> tuple[float, str]:
        client.nb.cells.append(cell := nbformat.v4.new_code_cell(source))
        start = time.perf_counter()
        client.execute_cell(cell, len(client.nb.cells) - 1)
        return time.perf_counter() - start, str(cell.outputs)

    times = []
    with client.setup_kernel(stderr=subprocess.DEVNULL):
        for number in range(1 + bench.options.repeats):
            execute(f"{bench.student().files['prediction.py']}# run {number}")
            took, shown = execute("import grader\ngrader.check(td_lambda)")
            if "Full marks!" not in shown:
                sys.exit(f"A right td_lambda lost marks in the kernel: {shown}")
            times.append(took)
    later = f"{seconds(times[0])} the first time"
    yield "`grader.check(td_lambda)` in a notebook", seconds(statistics.median(times[1:])), later


def watch(bench: Bench) -> Rows:
    versions = {wrong: bench.student(wrong=wrong) for wrong in (True, False)}
    work = bench.folder(versions[False])
    times: dict[bool, list[float]] = {wrong: [] for wrong in versions}
    with subprocess.Popen(
        [GRADER, "check", "--watch"],
        cwd=work,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:

        def await_answer(wrong: bool) -> None:
            assert process.stdout
            printed = ""
            while READY not in printed and (line := process.stdout.readline()):
                printed += line
            if READY not in printed or ("Full marks!" in printed) == wrong:
                sys.exit(f"`check --watch` gave another answer than was due:\n{printed}")

        try:
            await_answer(False)
            for wrong in islice(cycle(versions), 2 * bench.options.repeats):
                time.sleep(0.5)  # no one saves the instant that an answer comes
                start = time.perf_counter()
                write_files(work, versions[wrong].files)
                await_answer(wrong)
                times[wrong].append(time.perf_counter() - start)
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
    for wrong in (False, True):
        took = statistics.median(times[wrong])
        label = f"`--watch`, from save to answer, `prediction`{' with a mistake' * wrong}"
        yield label, seconds(took), goal("at most 0.3 s", took <= 0.3)


def plot(bench: Bench) -> Rows:
    work = bench.folder(bench.student(bench.assignments))
    run([sys.executable, "-c", "import matplotlib.figure"])  # its first import lists the fonts
    figures = figures_of(import_from(bench.keys.course, "assignments.figures"))
    for name in bench.options.figures or [figure.name for figure in figures]:
        took = timed(partial(run, [GRADER, "plot", name], work)).wall
        yield f"`plot {name}`", seconds(took), goal("under 20 s", took < 20)
