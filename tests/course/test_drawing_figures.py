"""Declaring a figure, and saving it as a PNG."""

import os
import subprocess
import sys

import pytest
from matplotlib.image import imread

from assignments import figures
from grader.errors import CourseError, UsageError
from grader.figures import draw, figure, figures_of

DRAW_ONE = """
import sys
from pathlib import Path
from assignments.figures import td_and_monte_carlo
from grader.figures import draw
assert "matplotlib" not in sys.modules
answers = {"td_zero": lambda *_: [0] * 7, "mc_values": lambda *_: [0] * 7}
draw(td_and_monte_carlo, answers, Path(sys.argv[1]))
assert "matplotlib.pyplot" not in sys.modules
"""


@figure(needs=["square"])
def squares(canvas, answers, progress):
    """Some squares.

    This line is not part of the title.
    """
    canvas.subplots().plot([answers["square"](n) for n in progress(range(5))])


def test_a_figure_takes_its_name_and_title_from_its_function():
    assert figures_of(sys.modules[__name__]) == [squares]
    assert (squares.name, squares.title, squares.needs) == ("squares", "Some squares.", ("square",))
    assert figures_of(figures)[:2] == [figures.step_sizes, figures.td_and_monte_carlo]


def test_a_badly_declared_figure_is_refused():
    with pytest.raises(CourseError, match="docstring"):
        figure(needs=[])(lambda canvas, answers, progress: None)
    with pytest.raises(CourseError, match=r"needs=\['square'\]"):
        figure(needs="square")(squares.draw)


def test_the_picture_depends_on_the_answers(tmp_path):
    paths = [tmp_path / "new földer" / name for name in ("right.png", "wrong.png")]
    draw(squares, {"square": lambda n: n * n}, paths[0])
    draw(squares, {"square": lambda n: n + n}, paths[1])
    assert (imread(paths[0]) != imread(paths[1])).any()


def test_an_answer_that_raises_leaves_the_earlier_picture(tmp_path):
    path = tmp_path / "squares.png"
    path.write_bytes(b"earlier")
    with pytest.raises(ZeroDivisionError):
        draw(squares, {"square": lambda n: 1 / n}, path)
    assert path.read_bytes() == b"earlier"


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(UsageError, match=r"Cannot write .*a file"):
        draw(squares, {"square": abs}, tmp_path / "a file" / "squares.png")


def test_without_matplotlib_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(UsageError, match="pip install matplotlib"):
        draw(squares, {"square": abs}, tmp_path / "squares.png")


def test_drawing_needs_no_window_and_shows_no_bar_in_a_pipe(tmp_path):
    command = [sys.executable, "-c", DRAW_ONE, tmp_path / "figure.png"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "td_and_monte_carlo" not in done.stdout + done.stderr
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_bar(tmp_path, monkeypatch):
    import fcntl
    import struct
    import termios

    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "w") as stderr:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stderr)
            draw(squares, {"square": abs}, tmp_path / "squares.png")
        print("end", file=stderr, flush=True)
        assert b"0/5" in shown.readline()
