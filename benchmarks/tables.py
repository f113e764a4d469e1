"""Markdown for a benchmark's results. Rows are printed as they come, so a stopped run has some."""

import os
import platform
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import psutil


def print_setting(title: str, others: Mapping[str, str]) -> None:
    """The heading, the hardware, and the versions of our packages and of `others`."""
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    versions = {name: metadata.version(name) for name in ("grader", "numpy", "gymnasium")}
    print(
        f"## {title}\n\n"
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Linux {platform.release()}, "
        f"load {os.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, "
        + ", ".join(f"{name} {version}" for name, version in {**versions, **others}.items())
        + ". Bytecode caching is on, and BLAS has one thread."
    )


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds(value: float) -> str:
    return f"{value * 1000:.1f} ms" if abs(value) < 0.1 else f"{value:.2f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.2f} MB" if size < 1e7 else f"{size / 1e6:.0f} MB"


def goal(words: str, met: bool) -> str:
    return f"{words}: {'met' if met else '**missed**'}"
