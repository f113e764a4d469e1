"""The file that a platform imports: the instructor's own sheet, in the form that it came in."""

import re

from grader.intake.sheet import Sheet, defuse, from_number, tidy
from grader.platforms.layout import GradeColumn, Layout


def upload_name(sheet: Sheet, layout: Layout) -> str:
    suffix = sheet.path.suffix.lower()
    suffix = suffix if suffix in (".tsv", ".txt", ".xls") else ".csv"
    return f"roster-grades{suffix}" if layout.added else f"{layout.platform}-import{suffix}"


class Upload:
    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self._sheet, self._layout = sheet, layout
        self._mark = _decimal_mark(sheet, layout)
        # An import finds people by the first id, which must therefore stay exactly as it is.
        verbatim = {*layout.staff_only, *([] if layout.added else layout.ids[:1])}
        self._rows = [
            [row[i] if i in verbatim else defuse(row[i]) for i in range(len(sheet.header))]
            + [""] * len(layout.added)
            for row in sheet.rows
        ]

    def cell(self, row: int, column: GradeColumn) -> str:
        return tidy(self._rows[row][column.position])

    def enter(self, row: int, column: GradeColumn, score: float, maximum: float) -> None:
        if column.points and maximum:
            score *= column.points / maximum
        cells = (
            [*map(from_number, (score, maximum))] if self._layout.added else [from_number(score, 2)]
        )
        for position, cell in enumerate(cells, column.position):
            self._rows[row][position] = cell.replace(".", self._mark)

    def encode(self) -> bytes:
        layout = self._layout
        left_out = set() if layout.added else {*layout.left_out, layout.link}
        return self._sheet.form.encode(
            [cell for index, cell in enumerate(row) if index not in left_out]
            for row in [self._sheet.header + layout.added, *self._rows]
        )


def _decimal_mark(sheet: Sheet, layout: Layout) -> str:
    """The mark that the sheet's grades use; failing those, the one that goes with its separator."""
    positions = {column.position + step for column in layout.grades for step in (0, 1)}
    for position in sorted(positions & set(range(len(sheet.header)))):
        for cell in sheet.column(position):
            if number := re.fullmatch(r"\d+([.,])\d\d?", cell):
                return number[1]
    return "," if sheet.form.separator == ";" else "."
