"""The handouts keep the structure that notebooks are made from, and their numbers stay true."""

import doctest
import inspect
import re
from importlib import import_module, resources

import numpy as np
import pytest

pytestmark = pytest.mark.parametrize(
    "assignment", ["planning", "averages", "prediction", "estimators", "control"]
)


def handout(assignment):
    return (resources.files("assignments") / "handouts" / f"{assignment}.md").read_text("utf-8")


def exercises(assignment):
    module = import_module(f"reference.{assignment}")
    return {
        name: value
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    }


def code_blocks(text):
    return re.findall(r"^```python\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def test_a_title_comes_first_then_one_section_for_each_exercise_in_order(assignment):
    title, *headings = re.findall(r"^#+ .*", handout(assignment), re.MULTILINE)
    expected = [f"## `{name}`" for name in exercises(assignment)]
    assert title.startswith("# ")
    assert handout(assignment).startswith(title)
    assert headings[: len(expected)] == expected
    assert all(re.fullmatch(r"## [^`]+", heading) for heading in headings[len(expected) :])


def test_every_exercise_has_an_example_that_calls_it(assignment):
    sections = handout(assignment).split("\n## ")[1:]
    for name, section in zip(exercises(assignment), sections, strict=False):
        assert f"{name}(" in "".join(code_blocks(section))


def test_the_reference_gives_what_the_examples_show(assignment):
    names = {"np": np, **exercises(assignment)}
    for block in code_blocks(handout(assignment)):
        examples = doctest.DocTestParser().get_examples(block)
        assert examples, block
        for example in examples:
            # Students get fresh randomness; the test gets the same every time.
            source = example.source.replace("default_rng()", "default_rng(0)")
            if not example.want:
                exec(source, names)
                continue
            got = np.array(eval(source, names), dtype=float)
            shown = np.array(eval(example.want, {"array": np.array}), dtype=float)
            assert got == pytest.approx(shown, abs=1e-5), source


def test_the_arithmetic_in_the_text_adds_up(assignment):
    formulas = re.findall(r"(?<!\$)\$([^$\n]+)\$", handout(assignment).replace(r"\times", "*"))
    sums = [text for text in formulas if re.fullmatch(r"[-+*/(). \d]+=[-/. \d]+", text)]
    assert sums
    for text in sums:
        working, result = text.split("=")
        assert eval(working) == pytest.approx(eval(result)), text
