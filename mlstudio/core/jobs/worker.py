"""The window's end of a worker process.

A job is first asked to stop. One that does not listen, as scikit-learn and a student's endless
loop do not, is killed with its process. `multiprocessing` is no use here: it would run the user's
script again in the child.
"""

import contextlib
import io
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias, TypeVar

from mlstudio.core.base.caches import Table
from mlstudio.core.base.cancel import Cancelled, checkpoint, unwanted
from mlstudio.core.base.i18n import _, language
from mlstudio.core.base.notes import StudioError

Result = TypeVar("Result")
Job: TypeAlias = Callable[[], Iterator[Result]]  # each result is better than the one before
Where: TypeAlias = Literal["thread", "process", "scikit-learn process"]

GRACE = 0.4  # seconds between asking and killing
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from mlstudio.core.jobs.serve import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# What a student's model prints must arrive at once, whatever characters the system's encoding has.
_PRINTING = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:backslashreplace"}
_LONGEST_LINE = 10_000  # characters


class JobFailed(Exception):
    """A fault of our own. The message is its traceback."""


def failure_of(error: Exception) -> StudioError | JobFailed:
    """How to report the exception that ended a job."""
    if isinstance(error, StudioError | JobFailed):
        return error
    if isinstance(error, MemoryError):
        return StudioError(_("Memory ran out. Close other programs, or use fewer rows."))
    return JobFailed("".join(traceback.format_exception(error)))


class _TableNamer(pickle.Pickler):
    """Writes a table's token in its place, and lists the tables that it met."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.tables: dict[bytes, Table] = {}

    def persistent_id(self, value: object) -> bytes | None:
        if not (hasattr(value, "token") and isinstance(value, Table)):  # the first test is quicker
            return None
        self.tables[value.token] = value
        return value.token


class _Process:
    def __init__(self, low_priority: bool) -> None:
        self.inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._tables: set[bytes] = set()  # the tokens of those that it holds
        source, sink = os.pipe()
        threading.Thread(target=_pass_on, args=(source,), name="printing", daemon=True).start()
        try:
            self._child = subprocess.Popen(
                # -P: a stray numpy.py in the working folder must not run.
                [sys.executable, "-P", "-c", _START, str(low_priority), *filter(None, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=sink,
                env=os.environ | _ONE_THREAD | _PRINTING,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        finally:
            os.close(sink)
        self._listener = threading.Thread(target=self._listen, name="worker", daemon=True)
        self._listener.start()

    def send(self, *message: object) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError, ValueError):  # if it has died, the inbox says so
            pickle.dump(message, self._child.stdin, pickle.HIGHEST_PROTOCOL)
            self._child.stdin.flush()

    def start(self, job: Job) -> None:
        """A table may be large and seldom changes, so it is sent once and then named."""
        packed = io.BytesIO()
        pickler = _TableNamer(packed)
        pickler.dump(job)
        tables = {t: None if t in self._tables else data for t, data in pickler.tables.items()}
        self._tables = set(tables)
        self.send("run", language(), tables, packed.getvalue())

    def kill(self) -> None:
        self._child.kill()
        self._listener.join(2)

    def _listen(self) -> None:
        assert self._child.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self._child:
            while True:
                self.inbox.put(pickle.load(self._child.stdout))
        self.inbox.put(("died", None))


def _pass_on(pipe: int) -> None:
    """What a worker prints goes where our own messages go: to a terminal, a notebook or nowhere."""
    with open(pipe, encoding="utf-8", errors="replace") as printed:
        while line := printed.readline(_LONGEST_LINE):
            with contextlib.suppress(OSError, ValueError):  # the worker must never wait for us
                print(line, end="", file=sys.stderr, flush=True)


class Worker:
    """Starts its process when first needed, and keeps it warm. Runners that share it take turns."""

    def __init__(self, low_priority: bool) -> None:
        self._low_priority, self._closed = low_priority, False
        self._processes: list[_Process] = []  # the one in use, and perhaps a spare
        self._lock, self._turn = threading.Lock(), threading.Lock()

    def run(self, job: Job[Result], where: Where) -> Iterator[Result]:
        while not self._turn.acquire(timeout=0.02):
            checkpoint()
        try:
            yield from self._run(job, where)
        finally:
            self._turn.release()

    def _run(self, job: Job[Result], where: Where) -> Iterator[Result]:
        started_earlier = bool(self._processes)
        process = self._ready(0, where)
        process.start(job)
        began = asked = None
        while True:
            try:
                kind, value = process.inbox.get(timeout=0.02)
            except queue.Empty:
                kind, value = "waiting", None
            now = time.monotonic()
            match kind:
                case "began":
                    began = now
                case "result":
                    yield value
                case "done":
                    return
                case "raised":
                    raise value
                case "died" if began is None and started_earlier:  # while idle: no fault of the job
                    self._discard(process)
                    yield from self._run(job, where)
                    return
                case "died":
                    self._discard(process)
                    text = _("The computation ended its own process, or ran out of memory.")
                    raise StudioError(text)
            if began is None:
                continue
            if asked is None and unwanted.get()():
                asked = now
                process.send("stop")
            elif asked is not None and now > asked + GRACE:
                self._discard(process)
                raise Cancelled
            elif asked is not None and now > asked + GRACE / 4 and where == "scikit-learn process":
                self._ready(1, where)  # its successor can start loading already

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._processes):
            process.kill()

    def _ready(self, place: int, where: Where) -> _Process:
        with self._lock:
            if self._closed:
                raise Cancelled
            while len(self._processes) <= place:
                self._processes.append(_Process(self._low_priority))
        if where == "scikit-learn process":
            self._processes[place].send("preload")
        return self._processes[place]

    def _discard(self, process: _Process) -> None:
        process.kill()
        self._processes.remove(process)
