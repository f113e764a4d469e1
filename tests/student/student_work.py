"""A student's files, and a way to follow a command that keeps running."""

import json
import os
import queue
import subprocess
import threading
import time
from contextlib import contextmanager

import psutil
from commands import GRADER, edited, solution, starting_with

RIGHT = solution("averages")
WRONG = edited(RIGHT, "rewards[t] + gamma * following", "rewards[t] + following")
ENDLESS = starting_with(RIGHT, "running_average", "while True: pass")
PATIENCE = 120


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1


def notebook(*cells):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [code | {"source": cell.splitlines(keepends=True)} for cell in cells]
    content = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    return json.dumps(content, indent=1)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Running:
    def __init__(self, process):
        self.process = process
        self._lines = queue.Queue()
        threading.Thread(
            target=lambda: [*map(self._lines.put, process.stdout)], daemon=True
        ).start()

    def until(self, text):
        """All that is printed, up to a line that holds `text`."""
        lines = [""]
        while text not in lines[-1]:
            lines.append(self._lines.get(timeout=PATIENCE))
        return "".join(lines)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def running(*arguments, cwd, command=(GRADER,), env=None):
    process = subprocess.Popen(
        [*command, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    try:
        yield Running(process)
    finally:
        process.kill()
        process.wait()
