"""Confinement by the Linux kernel: seccomp first, with Landlock as a second wall around files."""

import ctypes
import errno
import mmap
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.model.limits import MB, Limits

# Computing, and talking over the descriptor that is already open. Nothing here names a path, a
# process or an address.
_COMPUTING = """
    read write close exit exit_group restart_syscall brk munmap mremap mprotect madvise futex
    rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack getpid gettid getrandom getrusage
    times time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep sched_yield
    getcwd
"""
# Importing a module, and then tightening the confinement. No student's code runs under these.
_IMPORTING = """
    stat lstat fstat newfstatat statx lseek pread64 getdents64 readlink readlinkat fcntl
    access faccessat faccessat2 uname getuid geteuid getgid getegid
    sched_getaffinity prctl landlock_restrict_self
"""
_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8


class _Filter(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Walls:
    """Prepared once, before forking, so that a child has only a few system calls to make."""

    def __init__(self, confine: bool) -> None:
        self._prctl = ctypes.CDLL(None).prctl
        self._prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
        self._final = self._importing = None
        self._enter_landlock: Callable[[], bool] | None = None
        if confine:
            # pyseccomp raises RuntimeError where the system has no libseccomp.
            with suppress(ImportError, RuntimeError, OSError):
                self._final, self._importing = _filter(importing=False), _filter(importing=True)
                self._enter_landlock = _landlock()

    def limit(self, limits: Limits) -> None:
        """Tie the process's life to its parent's, and cap its memory."""
        self._set(_PR_SET_PDEATHSIG, signal.SIGKILL)
        sizes = os.open("/proc/self/statm", os.O_RDONLY)
        in_use = int(os.read(sizes, 100).split()[0]) * mmap.PAGESIZE
        os.close(sizes)
        self._set(_PR_SET_DUMPABLE, 0)  # a core dump would hold secret cases
        cap = in_use + limits.memory_mb * MB
        with suppress(ValueError):  # already capped lower
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

    def allow_only_imports(self) -> None:
        self._load(self._importing)

    def lock(self) -> str:
        """Give up everything but computing. Returns the name of the confinement in force."""
        self._set(_PR_SET_NO_NEW_PRIVS, 1)
        second_wall = "+landlock" if self._enter_landlock and self._enter_landlock() else ""
        return "seccomp" + second_wall if self._load(self._final) else "none"

    def _load(self, rules: _Filter | None) -> bool:
        return (
            rules is not None
            and self._set(_PR_SET_NO_NEW_PRIVS, 1)
            and self._set(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(rules))
        )

    def _set(self, option: int, value: int, address: int = 0) -> bool:
        return bool(self._prctl(option, value, address, 0, 0) == 0)


def _landlock() -> Callable[[], bool] | None:
    """A way into a ruleset that allows no path, port or signal, if the kernel has Landlock."""
    import py_landlock as landlock
    from py_landlock import abi

    try:
        version = landlock.get_abi_version()
        handled = landlock.RulesetAttr()
        handled.handled_access_fs = abi.get_supported_fs(version)
        handled.handled_access_net = abi.get_supported_net(version)
        handled.scoped = abi.get_supported_scope(version)
        ruleset = landlock.create_ruleset(handled)
    except (landlock.LandlockError, OSError):
        return None

    def enter() -> bool:
        try:
            landlock.restrict_self(ruleset, None)
        except landlock.LandlockError:
            return False
        finally:
            os.close(ruleset)
        return True

    return enter


def _filter(importing: bool) -> _Filter:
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
        changing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
        allow("open", seccomp.Arg(1, seccomp.MASKED_EQ, changing, 0))
        allow("openat", seccomp.Arg(2, seccomp.MASKED_EQ, changing, 0))
    # A pipe holds far more than a filter, and needs neither a disk nor `memfd_create`.
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as compiled:
        with os.fdopen(writing, "wb") as sink:
            rules.export_bpf(sink)
        instructions = compiled.read()
    return _Filter(len(instructions) // _INSTRUCTION_BYTES, instructions)
