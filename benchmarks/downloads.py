"""A made-up class as it arrives: in notebooks, or as a Canvas zip with its roster."""

import ast
import base64
import json
import random
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from classes import Student, write_files

PICTURE_BYTES = 30_000
FIRST_ID = 10_000
POLICY = """\
timezone = "Europe/Berlin"
deadline = "2027-03-01 23:59"

[late]
percent_per_day = 10

[extensions]
"""


@dataclass(frozen=True)
class Download:
    archive: Path
    roster: Path
    policy: Path
    overrides: Path

    @property
    def options(self) -> list[object]:
        return ["--roster", self.roster, "--policy", self.policy, "--overrides", self.overrides]


def code_cell(source: str, **metadata: Any) -> dict[str, Any]:
    cell = {"cell_type": "code", "source": source, "metadata": metadata}
    return {**cell, "execution_count": None, "outputs": []}


def notebook(cells: list[dict[str, Any]]) -> str:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells)]
    metadata = {"kernelspec": kernel}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})


def in_notebooks(student: Student, plots: int = 3) -> Student:
    """Each statement gets a cell. Cells of the student's own follow, each with a saved picture."""
    rng = random.Random(student.name)
    files = {}
    for path, source in student.files.items():
        cells = [code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt")]
        for statement in ast.parse(source).body:
            cells.append({"cell_type": "markdown", "source": student.name, "metadata": {}})
            cells.append(code_cell(ast.unparse(statement)))
        for number in range(plots):
            data = {"image/png": base64.b64encode(rng.randbytes(PICTURE_BYTES)).decode()}
            output = {"output_type": "display_data", "metadata": {}, "data": data}
            cell = code_cell(f"plt.plot([x**{number} for x in range(100)])\nplt.show()")
            cells.append({**cell, "outputs": [output]})
        files[path.replace(".py", ".ipynb")] = notebook(cells)
    return replace(student, files=files)


def canvas_download(
    folder: Path, students: Iterable[Student], assignment: str, exercise: str
) -> Download:
    """Some work is late, a notebook, zipped, uploaded twice, renamed, or comes with a PDF.

    The roster also lists people who handed nothing in. Some have an extension, or an override of
    `exercise`.
    """
    roster = [
        f"Student,ID,SIS User ID,SIS Login ID,Section,HW: {assignment} (777),Current Score",
        "    Points Possible,,,,,20.00,(read only)",
    ]
    extensions, overrides = [], ["student,exercise,score,comment,reason"]
    folder.mkdir(parents=True)
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(students):
            person = FIRST_ID + 2 * number
            roster.append(f'"Example, No{number}",{person},S{person},login{person},RL 1,,')
            if number % 30 == 0:
                roster.append(f'"Absent, No{number}",{person + 1},,login{person + 1},RL 1,,')
            if number % 20 == 1:
                extensions.append(f'"{person}" = "3 days"')
            if number % 20 == 2:
                overrides.append(f"{person},{exercise},75%,Your reading is fair.,Appeal upheld")
            owner = f"example{'_LATE' * (number % 10 == 1)}_{person}"
            for upload, (name, content) in enumerate(_uploads(student, number, folder)):
                archive.writestr(f"{owner}_{100 * person + upload}_{name}", content)
    texts = {
        "roster.csv": "\n".join(roster),
        "policy.toml": POLICY + "\n".join(extensions),
        "overrides.csv": "\n".join(overrides),
    }
    write_files(folder, texts)
    return Download(folder / "submissions.zip", *(folder / name for name in texts))


def _uploads(student: Student, number: int, scratch: Path) -> list[tuple[str, str | bytes]]:
    """From the oldest to the newest."""
    files: list[tuple[str, str | bytes]] = list(student.files.items())
    match number % 10:
        case 0 | 5:
            return list(in_notebooks(student).files.items())
        case 2:
            with zipfile.ZipFile(scratch / "homework.zip", "w") as inner:
                for name, text in files:
                    inner.writestr(f"homework/{name}", text)
                    inner.writestr(f"__MACOSX/homework/._{name}", b"\0\5\26\7")
            return [("homework.zip", (scratch / "homework.zip").read_bytes())]
        case 3:
            return [(name, "# not finished\n") for name, _ in files] + files
        case 4:
            return [(f"My {name}".replace(".py", " (final)-1.py"), text) for name, text in files]
        case 6:
            return [*files, ("report.pdf", random.Random(number).randbytes(PICTURE_BYTES))]
    return files
