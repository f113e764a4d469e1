"""Confinement by the Linux kernel: seccomp first, with Landlock as a second wall around files."""

import ctypes
import errno
import mmap
import os
import resource
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.limits import MB, Limits

# Computing, and talking over the descriptor that is already open. Nothing here names a path, a
# process or an address.
_COMPUTING = """
    read write close exit exit_group restart_syscall brk munmap mremap mprotect madvise futex
    rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack getpid gettid getrandom getrusage
    times time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep sched_yield
"""
# Importing a module, and then tightening the confinement. No student's code runs under these.
_IMPORTING = """
    stat lstat fstat newfstatat statx lseek pread64 getdents64 readlink readlinkat getcwd fcntl
    access uname getuid geteuid getgid getegid sched_getaffinity prctl seccomp
    landlock_create_ruleset landlock_restrict_self
"""
_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4


class Sandbox:
    """Prepared once, before forking, and entered by each child."""

    def __init__(self, confine: bool) -> None:
        self._prctl = ctypes.CDLL(None).prctl
        self._final = self._importing = None
        if confine:
            # pyseccomp raises RuntimeError where the system has no libseccomp.
            with suppress(ImportError, RuntimeError, OSError):
                self._final, self._importing = _filter(importing=False), _filter(importing=True)
                import py_landlock  # noqa: F401

    def limit(self, limits: Limits) -> None:
        """Tie the process's life to its parent's, and cap its memory."""
        self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * mmap.PAGESIZE
        self._prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # a core dump would hold secret cases
        cap = in_use + limits.memory_mb * MB
        with suppress(ValueError):  # already capped lower
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

    def allow_only_imports(self) -> None:
        if self._importing is not None:
            with suppress(OSError):
                self._importing.load()

    def lock(self) -> str:
        """Give up everything but computing. Returns the name of the confinement in force."""
        if self._final is None:
            return "none"
        from py_landlock import Landlock, LandlockError

        try:
            Landlock(strict=False).apply()  # with no rule, it allows no path
            second_wall = "+landlock"
        except (LandlockError, OSError):
            second_wall = ""
        try:
            self._final.load()
        except OSError:
            return "none"
        return "seccomp" + second_wall


def _filter(importing: bool) -> Any:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in (_COMPUTING + (_IMPORTING if importing else "")).split():
        allow(call)
    # Shared pages outlive their mapping, and so would escape the cap on memory.
    allow("mmap", seccomp.Arg(3, seccomp.MASKED_EQ, mmap.MAP_SHARED, 0))
    if importing:
        writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
        allow("open", seccomp.Arg(1, seccomp.MASKED_EQ, writing, 0))
        allow("openat", seccomp.Arg(2, seccomp.MASKED_EQ, writing, 0))
    return rules
