"""Right work on `averages`, and ways to make a mess of it."""

import json
import textwrap

from commands import batch, edited, losses, messages, write_files
from commands import exercises as exercises_of

IMPORTS = "import numpy as np\n"
FUNCTIONS = {
    "running_average": '''\
def running_average(samples, alpha, initial):
    """The estimate after each sample."""
    estimates = []
    for k, sample in enumerate(samples, start=1):
        initial += alpha(k) * (sample - initial)
        estimates.append(initial)
    return np.array(estimates)
''',
    "step_size_conditions": '''\
def step_size_conditions(p):
    """Both conditions, in order."""
    answers = []
    for holds in (p <= 1, 2 * p > 1):
        answers.append(holds)
    return tuple(answers)
''',
    "discounted_returns": '''\
def discounted_returns(rewards, gamma):
    """The return from each step."""
    returns = []
    for t in range(len(rewards)):
        returns.append(sum(gamma**i * r for i, r in enumerate(rewards[t:])))
    return np.array(returns)
''',
    "mc_values": '''\
def mc_values(episodes, n_states, gamma):
    """The mean return of first visits."""
    seen = [[] for _ in range(n_states)]
    for episode in episodes:
        following, first = 0, {}
        for state, reward, _ in episode[::-1]:
            following = first[state] = reward + gamma * following
        for state in first:
            seen[state].append(first[state])
    return np.array([sum(returns) / max(len(returns), 1) for returns in seen])
''',
}
RIGHT = "\n\n".join([IMPORTS, *FUNCTIONS.values()])
WRONG = edited(RIGHT, "p <= 1", "p >= 1")
HALF = "\n\n".join([IMPORTS, *list(FUNCTIONS.values())[:2]])


def needing(one="1", above="", below="", inside=""):
    """Work whose `discounted_returns` is right only if the expression `one` comes to 1."""
    body = textwrap.indent(textwrap.dedent(inside), "    ")
    source = edited(
        RIGHT, "    return np.array(returns)", f"{body}\n    return np.array(returns) * ({one})"
    )
    return "\n".join([textwrap.dedent(above), source, textwrap.dedent(below), ""])


def notebook(*cells, **top):
    """Each cell is code, or a whole cell as a dict."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    listed = [
        cell if isinstance(cell, dict) else code | {"source": cell.splitlines(keepends=True)}
        for cell in cells
    ]
    whole = {"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 5} | top
    return json.dumps(whole, indent=1, ensure_ascii=False)


def files_of(case):
    return case if isinstance(case, dict) else {"averages.py": case}


def grade_cases(factory, cases, *options):
    """One `batch` run, in which each case is a student."""
    folder = factory.mktemp("class")
    students = {name: f"s{number}" for number, name in enumerate(cases)}
    for name, student in students.items():
        write_files(folder / "in" / student, files_of(cases[name]))
    results = batch(folder / "in", folder / "out", *(options or ("-a", "averages")))
    return {name: results[student] for name, student in students.items()}


def told(result):
    """What the student reads about each exercise that lost points."""
    return {name: messages(exercises_of(result)[name]) for name in losses(result)}


def notes(result):
    return "\n".join(note["message"] for note in result["notes"])


def line_of(text, source):
    return source[: source.index(text)].count("\n") + 1
