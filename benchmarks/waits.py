"""How long users of `grader` wait, beside the goals.

    python benchmarks/waits.py [ROW ...] [OPTION ...]
    python benchmarks/waits.py --scale

A student's command is the median of some runs, after an untimed one. A class, a figure, `validate`
and `release` are timed once.
"""

import argparse
from collections.abc import Callable

import staff_waits as staff
import student_waits as student
from classes import write_class
from measuring import run, workspace
from ours import batch_command
from tables import print_header, print_row, print_setting
from waiting import ONE, Bench, Rows

ROWS: dict[str, Callable[[Bench], Rows]] = {
    row.__name__: row
    for row in (
        *(student.first, student.check, student.notebook, student.kit, student.plugin),
        *(student.kernel, student.watch, student.plot),
        *(staff.right, staff.wrong, staff.hanging, staff.notebooks, staff.archive),
        *(staff.cpu, staff.validate, staff.release),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; by default, all")
    add("--sizes", type=int, nargs="+", default=[30, 300], help="of classes (default: 30 300)")
    add("--repeats", type=int, default=5, help="runs of a student's command (default: 5)")
    add("-j", "--jobs", type=int, default=2, help="workers for `batch` (default: 2)")
    add("--figures", nargs="+", metavar="NAME", help="for `plot`; by default, all")
    add("--validate", nargs="+", metavar="NAME", help="assignments for `validate`; by default, all")
    add("--scale", action="store_true", help="grade very large classes, and only the named rows")
    add("--scale-sizes", type=int, nargs="+", default=[1000, 10000], help="(default: 1000 10000)")
    options = parser.parse_args()
    if not set(options.rows) <= ROWS.keys():
        parser.error(f"choose rows from {', '.join(ROWS)}")
    if min(*options.sizes, *options.scale_sizes, options.repeats) < 1:
        parser.error("sizes and repeats start at 1")
    rows = [ROWS[name] for name in options.rows] + [staff.scale] * options.scale

    with workspace() as (scratch, keys):
        print_setting("What users wait for", {})
        print(f"\n`batch` has {options.jobs} workers. Medians are of {options.repeats} runs.")
        bench = Bench(options, scratch, keys)
        warm_up = write_class(bench.folder(), bench.classes.make(1, ONE))
        run(batch_command(warm_up, bench.folder(), ONE, 1))
        print_header("Work", "Measured", "Goal or remark")
        for row in rows or ROWS.values():
            for cells in row(bench):
                print_row(*cells)


if __name__ == "__main__":
    main()
