"""Reading a notebook's code cells."""

import nbformat
from nbformat.reader import NotJSONError, parse_json

from grader.confined.protocol import Cell, Failed, Failure


def code_cells(content: bytes) -> list[Cell]:
    """Only cells and their source count, so the rest need not be valid."""
    text = content.decode("utf-8-sig", errors="replace")
    try:
        notebook = parse_json(text, object_hook=_without_output, strict=False)
        sheets = notebook.get("worksheets", [notebook])  # format 3 has worksheets, and `input`
        cells = nbformat.from_dict([cell for sheet in sheets for cell in sheet["cells"]])
        return [
            Cell.of(
                number,
                "".join(cell.get("source") or cell.get("input") or "").encode(errors="replace"),
            )
            for number, cell in enumerate(cells, start=1)
            if cell.get("cell_type") == "code"
        ]
    except NotJSONError:
        cut_off = text.lstrip()[:1] in ("{", "")
        reason = "is cut off or damaged" if cut_off else "is not a notebook"
    except RecursionError:
        reason = "is nested too deeply to be a notebook"
    except (AttributeError, KeyError, TypeError):
        reason = "is not a notebook"
    raise Failed(Failure("syntax", reason))


def _without_output(entry: dict[str, object]) -> dict[str, object]:
    entry.pop("outputs", None)
    return entry
