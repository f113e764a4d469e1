"""Noticing what answers may not do, in order to say so in words.

This is a courtesy that also works on a laptop. What stops determined code is the sandbox.
"""

import errno
import sys
import threading
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any, NoReturn

import msgspec

from grader.model.observation import Stop
from grader.model.program import Rules

_ACTIONS = {
    "use a file": """
        os.listdir os.scandir os.mkdir os.remove os.rename os.rmdir os.link os.symlink os.chmod
        os.chown os.truncate os.utime os.chdir tempfile.mkstemp tempfile.mkdtemp sqlite3.connect
    """,
    "start a process": """
        os.system os.exec os.fork os.forkpty os.spawn os.posix_spawn os.startfile subprocess.Popen
    """,
    "start a thread": "_thread.start_new_thread _thread.start_joinable_thread",
    "use the network": "socket.__new__ socket.getaddrinfo socket.gethostbyname",
    "signal a process": "os.kill os.killpg signal.pthread_kill",
    "search the process's memory": "gc.get_objects gc.get_referrers",
}
_EVENTS = {event: action for action, events in _ACTIONS.items() for event in events.split()}
_WRITING_FLAGS = 0o3  # O_WRONLY or O_RDWR, on every system


class Guard:
    """Remembers a forbidden attempt even if the student's code catches the exception."""

    def __init__(self, rules: Rules, locate: Callable[[FrameType], str]) -> None:
        self.attempt: Stop | None = None
        self._locate = locate
        self._rules = rules

    def watch(self) -> None:
        guard = self

        class Unpatchable(ModuleType):
            def __setattr__(self, name: str, value: Any) -> None:
                if vars(self).get(name, value) is not value:
                    guard.block(f"replace {self.__name__}.{name}")
                super().__setattr__(name, value)

        for package in self._rules.packages:
            if type(sys.modules.get(package)) is ModuleType:
                sys.modules[package].__class__ = Unpatchable
        # Not every version of Python audits this.
        vars(threading)["_start_new_thread"] = lambda *_: self.block("start a thread")
        sys.addaudithook(self._audit)

    def block(self, action: str, error: type[Exception] = PermissionError) -> NoReturn:
        self.refuse(Stop("blocked", _message(action)), error(_message(action)))

    def explain(self, error: BaseException, trace: str) -> Stop | None:
        """The stop, if the kernel refused something that no audit event announced."""
        if isinstance(error, OSError) and error.errno == errno.EPERM:
            return Stop(
                "blocked", _message("use a file, a process or the network"), traceback=trace
            )
        return None

    def refuse(self, stop: Stop, error: Exception) -> NoReturn:
        if self.attempt is None:
            where = self._locate(sys._getframe(1))
            self.attempt = msgspec.structs.replace(stop, traceback=where)
        raise error

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            self.block(_EVENTS[event])
        # Python itself tries to open "<name>" to quote the line of a syntax error.
        elif event == "open" and not str(details[0]).startswith("<"):
            verb = "write" if (details[2] or 0) & _WRITING_FLAGS else "read"
            self.block(f"{verb} a file ({str(details[0])[-80:]})")


def _message(action: str) -> str:
    return f"The code tried to {action}. Answers may only compute from their arguments."
