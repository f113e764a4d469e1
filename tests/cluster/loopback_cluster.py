"""A real Dask scheduler and workers, which listen on 127.0.0.1 alone."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from commands import GRADER

DASK = str(Path(GRADER).with_name("dask"))
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return outcome


class Cluster:
    def __init__(self, folder, *options, env=None):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        # The cluster has no seed but the one that it is sent.
        own = {"XDG_DATA_HOME": str(folder), "DASK_TEMPORARY_DIRECTORY": str(folder)}
        self._env = os.environ | own | (env or {})
        self._processes = []
        self._options = options

    def __enter__(self):
        card = self.folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port", "0", "--scheduler-file", card, *self._options, cwd=self.folder
        )
        try:
            wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(card.read_text())["address"]
        return self

    def __exit__(self, *_):
        for process in self._processes:
            self.kill(process)

    def add_worker(self, course, threads=1, env=None, **how):
        """Start a worker in the folder `course`, and wait until it has joined."""
        log = self.folder / f"{len(self._processes)}.log"
        options = ("--nthreads", threads, "--no-nanny")
        worker = self._start("worker", self.address, *options, cwd=course, env=env, **how)
        wait_until(lambda: "Registered to" in log.read_text() or worker.poll() is not None)
        assert worker.poll() is None, log.read_text()
        return worker

    def kill(self, process):
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))

    def _start(self, *arguments, env=None, **how):
        with (self.folder / f"{len(self._processes)}.log").open("w") as log:
            process = subprocess.Popen(
                [DASK, *map(str, arguments), *LOOPBACK],
                env=self._env | (env or {}),
                stdout=log,
                stderr=log,
                start_new_session=True,
                **how,
            )
        self._processes.append(process)
        return process
