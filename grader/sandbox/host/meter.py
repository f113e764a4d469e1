"""Measuring what a child has used, from outside it."""

import time
from typing import NamedTuple

POLL_SECONDS = 0.05


class Usage(NamedTuple):
    """Seconds since the child started, and bytes."""

    wall: float = 0
    cpu: float = 0
    idle: float = 0  # waiting by its own choice, and not for its turn on a busy machine
    memory: int = 0


class Meter:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._usage = Usage()
        self._measured_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self._measured_at >= POLL_SECONDS

    def measure(self) -> Usage:
        import psutil

        before, now = self._usage, time.monotonic()
        # If the grader itself was kept waiting, that says nothing about the child.
        elapsed, self._measured_at = min(now - self._measured_at, 4 * POLL_SECONDS), now
        try:
            child = psutil.Process(self._pid)
            if psutil.WINDOWS:  # in a virtual environment, python.exe only launches the real one
                child = next((p for p in child.children() if "python" in p.name()), child)
            with child.oneshot():
                cpu, memory = sum(child.cpu_times()[:2]), child.memory_info().rss
                runnable = psutil.LINUX and child.status() != psutil.STATUS_SLEEPING
        except psutil.Error:  # the system hides the process, so the clock has to do
            cpu, memory, runnable = before.cpu + elapsed, 0, True
        idle = elapsed if cpu == before.cpu and not runnable else 0
        self._usage = Usage(before.wall + elapsed, cpu, before.idle + idle, memory)
        return self._usage
