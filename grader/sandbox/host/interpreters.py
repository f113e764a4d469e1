"""Starting a clean Python. This imports little, so that a command can do it first of all."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from grader.steady import HASH_SEED, import_path

# All that a child learns of the environment: what Python and BLAS need in order to start.
_KEPT_VARIABLES = (
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONDONTWRITEBYTECODE",
    "SYSTEMROOT",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)

Started = tuple[socket.socket, "subprocess.Popen[bytes]"]

_early: list[Started] = []


def can_fork() -> bool:
    # macOS has fork, but its system libraries are not safe to use after one.
    return sys.platform == "linux" and hasattr(os, "fork")


def head_start() -> None:
    """Have the next zygote load numpy while the grader is still loading itself."""
    if can_fork():
        _early.append(start_zygote())


def start_zygote() -> Started:
    """A zygote, and the line on which it waits for its rules."""
    if _early:
        return _early.pop()
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        return ours, start_python(
            f"fork_children({theirs.fileno()})",
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )


def start_python(call: str, **streams: Any) -> "subprocess.Popen[bytes]":
    kept = (*_KEPT_VARIABLES, "PATH") if sys.platform == "win32" else _KEPT_VARIABLES
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment |= dict.fromkeys(_ONE_THREAD, "1") | HASH_SEED
    program = (
        f"import gc, sys; gc.disable(); sys.path[:] = {import_path()!a}\n"
        "from grader.sandbox.child import zygote\n"
        f"try: zygote.{call}\n"
        "except (ConnectionError, EOFError): pass"
    )
    return subprocess.Popen(
        [sys.executable, "-s", "-c", program],
        env=environment,
        cwd=Path.cwd().anchor,
        # Ctrl-C is for the grader, which then ends its children.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **streams,
    )
