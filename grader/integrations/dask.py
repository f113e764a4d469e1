"""`grader batch --scheduler`: the same jobs, with a Dask cluster's executor."""

import asyncio
import logging
import os
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from grader.course.finding import nearest_course
from grader.course.key.keys import Keys
from grader.course.layout import Course
from grader.errors import GraderError, UsageError
from grader.grading.grader import Grader
from grader.grading.workers import Order, StartWorkers, Workers
from grader.version import __version__

try:
    import dask.config
    from dask.utils import parse_timedelta
    from distributed import Client, KilledWorker, Security
    from distributed.comm.core import connect
except ImportError as error:
    raise UsageError(
        "--scheduler needs Dask. Install the `cluster` extra: in the grader's checkout, run "
        "`pip install '.[cluster]'`."
    ) from error

WATCH_SECONDS = 1

_SAME_SOFTWARE = "Install this grader and this course there, and start it again."


def cluster_workers(address: str) -> StartWorkers:
    """The workers of the scheduler at `address`. A bad address is refused before any connection."""
    address = address if "://" in address else f"tcp://{address}"
    if not keeps_secrets(address):
        raise UsageError(
            f"The secret seed would go to {address} unencrypted. Use a tls:// address, or "
            "tcp://127.0.0.1:PORT for a scheduler on this machine."
        )
    if not os.environ.get("GRADER_DEBUG"):
        logging.disable()  # Dask logs a traceback for each failure that is reported here in a line
    return partial(_start, address)


def keeps_secrets(address: str) -> bool:
    """Whether what is sent to this address is encrypted, or stays on the machine."""
    try:
        parts = urlsplit(address)
        # Dask and urlsplit could find different hosts in an address with a user name or a path.
        if not (parts.hostname and parts.port) or "@" in address:
            raise ValueError
        if address != f"{parts.scheme}://{parts.netloc}":
            raise ValueError
    except ValueError:
        raise UsageError(
            f"{address} is not a scheduler's address. Write it as tls://HOST:PORT."
        ) from None
    if parts.scheme != "tcp":
        return parts.scheme == "tls"
    try:
        return parts.hostname == "localhost" or ip_address(parts.hostname).is_loopback
    except ValueError:  # any other name may lead anywhere
        return False


@contextmanager
def _start(address: str, order: Order) -> Iterator[Workers]:
    """One connection. If it ends with BrokenExecutor, `dispatch` connects again."""
    terms = _Terms(__version__, order.course.version, order.sandbox, uuid.uuid4().hex)
    with _connect(address) as client:
        try:
            _insist_on_secrecy(client, address)
            count = _insist_on_workers(client, address, terms)
        except OSError as error:
            raise BrokenExecutor from error
        try:
            with _Cluster(client, terms, count) as cluster:
                yield cluster.workers
        except (CancelledError, KilledWorker) as error:
            raise BrokenExecutor from error
        except (_Unfit, ImportError) as error:
            raise _explained(error, "A worker that joined midway") from None


def _connect(address: str) -> Any:
    security = Security()
    try:
        arguments = security.get_connection_args("client")
    except OSError as error:
        raise UsageError(
            f"Cannot use the files under distributed.comm.tls in Dask's settings ({error}). "
            "Check the paths of ca-file, client.cert and client.key."
        ) from error
    if address.startswith("tls:") and not arguments["ssl_context"]:
        raise UsageError(
            "TLS needs a certificate. In Dask's settings, set ca-file, client.cert and client.key "
            "under distributed.comm.tls."
        )
    try:
        # Client alone would wait for ever on a port that accepts the connection and says nothing.
        asyncio.run(asyncio.wait_for(connect(address, **arguments), _patience() + 1)).abort()
        return Client(address, security=security, set_as_default=False)
    except (OSError, RuntimeError, asyncio.TimeoutError) as error:
        why = str(error.__cause__ or error) or "no answer"
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address} ({why}). Check that "
            "it runs there, and with TLS that one authority signed its certificate and yours. "
            "Any results so far are kept."
        ) from error


def _insist_on_secrecy(client: Any, address: str) -> None:
    """A worker gets its jobs over the connection that it opened to the scheduler.

    So the scheduler's own addresses cover every worker, those that are yet to join included.
    """
    try:
        doors = client.run_on_scheduler(_listening_at)
    except (ImportError, AttributeError) as error:
        raise UsageError(f"The scheduler lacks this grader ({error}). {_SAME_SOFTWARE}") from error
    for door in doors:
        if not keeps_secrets(door):
            raise UsageError(
                f"The scheduler at {address} also listens at {door}, so the secret seed could go "
                "to other machines unencrypted. Start it with TLS alone, or with --host 127.0.0.1."
            )


def _insist_on_workers(client: Any, address: str, terms: "_Terms") -> int:
    """Wait for a worker, check all that are there, and count them."""
    try:
        client.wait_for_workers(1, timeout=_patience())
    except asyncio.TimeoutError as error:
        raise UsageError(
            f"The scheduler at {address} has no workers. Start some with `dask worker {address}` "
            "and run the command again. Any results so far are kept."
        ) from error
    answers = client.run(_sealed(_own_course, terms), on_error="return")
    for worker, answer in answers.items():
        # A worker that has just died is no reason to stop.
        if isinstance(answer, Exception) and not isinstance(answer, OSError):
            raise _explained(answer, f"The worker at {worker}")
    return len(answers)


def _patience() -> float:
    return float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))


class _Cluster(Executor):
    """Dask's executor, except that jobs fail once the cluster is gone, where Dask's would wait."""

    def __init__(self, client: Any, terms: "_Terms", count: int) -> None:
        self.workers = Workers(self, count)
        self._client, self._terms = client, terms
        self._executor: Executor = client.get_executor(pure=False)
        self._waiting: set[Future[Any]] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        task = _sealed(_serve, self._terms, pickle.dumps((partial(fn, **kwargs), *args)))
        try:
            future = self._executor.submit(task)
        except Exception as error:  # Dask has no narrower type for a client that has closed
            raise BrokenExecutor from error
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()

    def _watch(self) -> None:
        """Follow the number of workers. Once there is none, or no answer, fail every job."""
        with suppress(Exception):
            while not self._closed.wait(WATCH_SECONDS) and (
                threads := self._client.nthreads(callback_timeout=_patience())
            ):
                self.workers.count = len(threads)
        while not self._closed.wait(WATCH_SECONDS):
            for future in self._waiting.copy():
                with suppress(InvalidStateError):
                    future.set_exception(BrokenExecutor())


def _explained(error: BaseException, worker: str) -> BaseException:
    if isinstance(error, _Unfit):
        return UsageError(f"{worker} {error} Any results so far are kept.")
    if isinstance(error, ImportError) and str(error.name).partition(".")[0] == "grader":
        return UsageError(f"{worker} lacks this grader. {_SAME_SOFTWARE}")
    return error


@dataclass
class _Call:
    """Unpickling this calls the function."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def _sealed(function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
    """The call, as a task that shows Dask's logs no argument and imports nothing until it runs.

    A worker without the grader then fails the task, where it would have dropped its connection.
    """
    return partial(pickle.loads, pickle.dumps(_Call(function, arguments)))


# The rest runs on the cluster. Its names must stay, so that a worker of another version can answer.


def _listening_at(dask_scheduler: Any) -> list[str]:
    return [listener.listen_address for listener in dask_scheduler.listeners]


@dataclass(frozen=True)
class _Terms:
    """What a worker has to match. No secret is among it."""

    grader_version: str
    course_version: str
    sandbox: bool
    run: str  # differs for each run, so that `_own_course` is not answered from its cache


class _Unfit(Exception):
    """Why this worker may not grade, as the rest of a sentence about it."""


_turn = threading.Lock()  # a key is not safe to use from two threads at once
_accepted: list[str] = []  # the version of the course that this process may have imported


def _serve(terms: _Terms, job: bytes) -> Any:
    """Run a job on this worker's own copy of the course. An unfit worker never unpickles it."""
    with _turn:
        course = _own_course(terms)
        grade, order, *arguments = pickle.loads(job)
        return grade(replace(order, course=course), *arguments)


@lru_cache(maxsize=4)
def _own_course(terms: _Terms) -> Course:
    """This worker's course. Raises _Unfit if the worker could give other grades than we would."""
    if terms.grader_version != __version__:
        raise _Unfit(f"has grader {__version__}, not {terms.grader_version}. {_SAME_SOFTWARE}")
    try:
        course = nearest_course()
        course.require_staff("batch")
    except GraderError as error:
        raise _Unfit(f"has no course with its reference. {_SAME_SOFTWARE}") from error
    if course.version != terms.course_version:
        raise _Unfit(
            f"has another version of the course ({course.version} in {course.root}; yours is "
            f"{terms.course_version}). Install yours there, or start it in a copy of your folder."
        )
    if _accepted and _accepted != [course.version]:
        raise _Unfit("still has an earlier version of the course in memory. Start it again.")
    if terms.sandbox:
        with Grader(Keys(course)) as grader:
            if grader.planner.confinement == "none":
                raise _Unfit(
                    "cannot confine students' code. That takes Linux with libseccomp "
                    "(`apt install libseccomp2`). Put that right, or stop that worker."
                )
    _accepted[:] = [course.version]
    return course
