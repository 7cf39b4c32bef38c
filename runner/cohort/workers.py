"""The one way that work on cases is run: in local processes, or on a Dask cluster.

A job is a function of a module with its arguments. What goes wrong in it, up to the death of its process, becomes
that job's `Failure` and touches no other. This module imports no numerical library, so that a new worker can limit
their threads before they start.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tumorules.kb.errors import InputError

T = TypeVar("T")
Job = Callable[[], Any]
Progress = Callable[[str, int, int], None]  # what is being done, how many jobs are finished, and of how many

_THREAD_LIMITS = ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_ONE_AT_A_TIME = threading.Lock()  # a Dask worker may have several threads, and the matcher has one state
_SECONDS_TO_STOP = 5


@dataclass(frozen=True)
class Failure:
    reason: str


class Backend(Protocol):
    def finished(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
        """The index and the outcome of each job, as it ends."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Workers:
    backend: Backend
    progress: Progress = lambda title, done, total: None

    def each(self, title: str, jobs: Sequence[Callable[[], T]]) -> Iterator[tuple[int, T | Failure]]:
        self.progress(title, 0, len(jobs))
        for done, outcome in enumerate(self.backend.finished(jobs), start=1):
            self.progress(title, done, len(jobs))
            yield outcome

    def run(self, title: str, jobs: Sequence[Callable[[], T]]) -> list[T | Failure]:
        """The outcomes in the order of the jobs."""
        outcomes = dict(self.each(title, jobs))
        return [outcomes[index] for index in range(len(jobs))]


@contextmanager
def open_workers(count: int | None, scheduler: str | None, progress: Progress) -> Iterator[Workers]:
    backend: Backend
    if scheduler and count:
        raise InputError("--workers counts local processes, and --scheduler uses the cluster's. Give one of them.")
    if scheduler:
        from tumorules.runner.cohort.cluster import Cluster

        backend = Cluster(scheduler, progress)
    else:
        from tumorules.clustering.execution import thread_count

        backend = LocalProcesses(count or thread_count())
    with closing(backend):
        yield Workers(backend, progress)


def attempt(job: Job) -> Any:
    """A job's result, or else why there is none."""
    try:
        return job()
    except (InputError, OSError) as error:
        return Failure(str(error))
    except MemoryError:
        return Failure("Out of memory. Use fewer workers, or resample the exam to larger voxels.")
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return Failure(f"A bug in tumorules: {error!r} at {Path(frame.filename).name}:{frame.lineno}.")


def attempt_alone(job: Job) -> Any:
    """`attempt` on one thread, for a process that is a worker."""
    with _ONE_AT_A_TIME:
        _limit_threads()
        return attempt(job)


def _limit_threads() -> None:
    os.environ.update(dict.fromkeys((*_THREAD_LIMITS, "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS"), "1"))


def _serve(connection: Connection) -> None:
    _limit_threads()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and then ends us
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that half-written output is removed
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            connection.send(attempt(connection.recv()))
    os._exit(0)  # nothing is left to save, and unloading the libraries takes long


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Process:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> int | None:
        """End the process, and return its exit code."""
        self.connection.close()
        self.process.join(_SECONDS_TO_STOP)
        self.process.kill()
        self.process.join()
        return self.process.exitcode


class LocalProcesses:
    """The standard library's pools fail every job, or hang, when one process is killed. So each has its own pipe."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.idle: list[_Process] = []
        self.busy: dict[Any, tuple[_Process, int]] = {}

    def finished(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
        for index, job in enumerate(jobs):
            if len(self.busy) == self.count:
                yield self._next()
            worker = self._free_worker()
            self.busy[worker.connection] = worker, index
            with suppress(ConnectionError):  # it has just died, which `_next` will report
                worker.connection.send(job)
        while self.busy:
            yield self._next()

    def _free_worker(self) -> _Process:
        while self.idle:
            if (worker := self.idle.pop()).process.is_alive():
                return worker
            worker.stop()
        return _Process()

    def _next(self) -> tuple[int, Any]:
        ready = wait(list(self.busy))[0]
        worker, index = self.busy.pop(ready)
        try:
            outcome = worker.connection.recv()
        except (EOFError, OSError):
            code = worker.stop() or 0
            if code == -9:
                return index, Failure("Its worker was killed, most likely for want of memory. Use fewer --workers.")
            return index, Failure(f"Its worker ended with {f'signal {-code}' if code < 0 else f'status {code}'}.")
        self.idle.append(worker)
        return index, outcome

    def close(self) -> None:
        for worker, _ in self.busy.values():
            worker.process.terminate()
        for worker in (*self.idle, *(worker for worker, _ in self.busy.values())):
            worker.stop()
        self.idle, self.busy = [], {}
