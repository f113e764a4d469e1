"""Inline SVG pictures of a failing case. Shapes, not colours, tell the two answers apart."""

import math
from itertools import zip_longest
from typing import Any

from markupsafe import Markup, escape

from grader.render.text import one_line, shorten
from grader.results import Example

MIN_POINTS, MAX_POINTS = 3, 40
WIDTH, HEIGHT = 340, 170
LEFT, TOP, BOTTOM = 58, 12, 142
MAX_TICKS = 10
CELL = 30


def values(example: Example) -> Markup | None:
    """Circles for the right values and crosses for the student's, where both are short vectors."""
    expected, got = example.expected, example.got
    if not (
        example.differences
        and not example.grid
        and isinstance(expected, list)
        and isinstance(got, list)
        and MIN_POINTS <= len(expected) == len(got) <= MAX_POINTS
        and all(map(_can_plot, expected + got))
        and any(isinstance(value, float) for value in expected)  # whole numbers are labels
    ):
        return None
    low, high = min(expected + got), max(expected + got)
    if low == high:
        return None
    step = (WIDTH - LEFT) / len(expected)
    size = min(5, max(2, round(step / 3)))

    def height(value: float) -> int:
        return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP))

    levels = [low, high]
    if low < 0 < high and TOP + 14 < height(0) < BOTTOM - 14:
        levels.append(0)
    parts = [
        f'<path class="axis" d="M{LEFT} {height(level)}H{WIDTH}"/>'
        f'<text x="{LEFT - 5}" y="{height(level)}" class="end">{level:.3g}</text>'
        for level in levels
    ]
    gaps = crosses = ""
    for at, (right, mine) in enumerate(zip(expected, got, strict=True)):
        x, y = round(LEFT + (at + 0.5) * step), height(mine)
        parts.append(f'<circle cx="{x}" cy="{height(right)}" r="{size + 1}"/>')
        gaps += f"M{x} {height(right)}V{y}"
        arm = size - 1
        crosses += f"M{x - arm} {y - arm}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}"
        if at % math.ceil(len(expected) / MAX_TICKS) == 0:
            parts.append(f'<text x="{x}" y="{HEIGHT - 9}">[{at}]</text>')
    parts.append(f'<path class="gap" d="{gaps}"/><path class="got" d="{crosses}"/>')
    return _svg(WIDTH, HEIGHT, "Your values beside the expected ones", parts)


def grid(cells: list[list[str]], beside: list[list[str]], title: str) -> Markup:
    """A grid of short texts. Cells that differ from those of `beside` get a heavy outline."""
    parts, outlines = [], []
    for down, (row, other_row) in enumerate(zip_longest(cells, beside[: len(cells)], fillvalue=())):
        for across, text in enumerate(row):
            x, y = 2 + across * CELL, 2 + down * CELL
            square = f'd="M{x} {y}h{CELL}v{CELL}h-{CELL}z"/>'
            size = ' class="big"' if len(text) <= 2 else ""
            parts.append(
                f'<path class="axis" {square}<text x="{x + CELL // 2}" y="{y + CELL // 2}"{size}>'
                f"{escape(shorten(one_line(text), 6))}</text>"
            )
            if across >= len(other_row) or other_row[across] != text:
                outlines.append(f'<path class="got" {square}')
    columns = max(map(len, cells), default=0)
    return _svg(4 + columns * CELL, 4 + len(cells) * CELL, title, parts + outlines)


def _can_plot(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e100


def _svg(width: int, height: int, title: str, parts: list[str]) -> Markup:
    return Markup(
        f'<svg role="img" aria-label="{escape(title)}" width="{width}" '
        f'viewBox="0 0 {width} {height}">{"".join(parts)}</svg>'
    )
