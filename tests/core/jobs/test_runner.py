import gc
import os
import queue
import signal
import time
import weakref
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.generators import generate
from mlstudio.core.jobs.runner import JobRunner, Request
from mlstudio.core.jobs.worker import JobFailed, Worker


def counting(last):
    yield from range(last + 1)


def polite():
    yield os.getpid()
    while True:
        checkpoint()
        time.sleep(0.001)


def deaf():
    print("a student's print must not garble the pipe")
    yield os.getpid()
    while True:
        pass


def identity():
    yield os.getpid()


def printing():
    print("R² = 1, 好")
    yield 1


def raising(error):
    yield 1
    raise error


def dying():
    yield 1
    os._exit(3)


class Caller:
    """Stands in for the window's event loop."""

    def __init__(self, worker=None):
        self.calls, self.results, self.ends = queue.SimpleQueue(), [], []
        self.runner = JobRunner(self.calls.put, worker or Worker(low_priority=False))

    def ask(self, job, where, patience=0):
        self.runner.submit(Request(job, self.results.append, self.ends.append, where, patience))

    def until(self, done):
        while not done():
            self.calls.get(timeout=60)()


@pytest.fixture
def caller():
    caller = Caller()
    yield caller
    caller.runner.close()


@pytest.mark.parametrize("where", ["thread", "process"])
def test_only_the_newest_waiting_request_runs(caller, where):
    caller.ask(polite, where, patience=0.3)
    caller.until(lambda: caller.results)
    for last in (7, 5, 2):
        caller.ask(partial(counting, last), where)
    caller.until(lambda: caller.runner.idle)
    assert (caller.results[1:], caller.ends) == ([0, 1, 2], [None])


@pytest.mark.parametrize(("job", "survives"), [(polite, True), (deaf, False)])
def test_a_process_is_killed_only_if_it_will_not_stop(caller, job, survives):
    caller.ask(job, "process")
    caller.until(lambda: caller.results)
    caller.ask(identity, "process")
    caller.until(lambda: caller.runner.idle)
    first, second = caller.results
    assert os.getpid() != first and (first == second) == survives


@pytest.mark.parametrize(
    ("job", "where", "kind", "words"),
    [
        (partial(raising, StudioError("No.")), "process", StudioError, "No."),
        (partial(raising, KeyError("slip")), "process", JobFailed, "KeyError: 'slip'"),
        (partial(raising, KeyError("slip")), "thread", JobFailed, "KeyError: 'slip'"),
        (partial(raising, MemoryError()), "thread", StudioError, "Memory ran out"),
        (dying, "process", StudioError, "ended its own process"),
    ],
)
def test_a_failure_is_reported_and_the_runner_goes_on(caller, job, where, kind, words):
    caller.ask(job, where)
    caller.until(lambda: caller.ends)
    assert isinstance(caller.ends[0], kind) and words in str(caller.ends[0])
    caller.ask(partial(counting, 0), where)
    caller.until(lambda: caller.runner.idle)
    assert caller.results == [1, 0]


def test_nothing_is_heard_from_a_cancelled_request(caller):
    caller.ask(partial(counting, 3), "thread")
    held = caller.calls.get(timeout=60)
    caller.runner.cancel()
    held()
    assert caller.runner.idle and not caller.results


def test_runners_that_share_a_worker_take_turns_in_one_process():
    worker = Worker(low_priority=False)
    first, second = Caller(worker), Caller(worker)
    first.ask(polite, "process")
    first.until(lambda: first.results)
    second.ask(identity, "process")
    first.runner.cancel()
    second.until(lambda: second.runner.idle)
    for caller in (first, second):
        caller.runner.close()
    assert second.results == first.results


def test_a_process_that_was_killed_while_idle_is_replaced(caller):
    caller.ask(identity, "process")
    caller.until(lambda: caller.ends)
    os.kill(caller.results[0], signal.SIGTERM)
    caller.ask(identity, "process")
    caller.until(lambda: len(caller.ends) == 2)
    assert caller.ends == [None, None] and len(set(caller.results)) == 2


def test_printing_arrives_at_once_whatever_the_systems_encoding(caller, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.setenv("PYTHONIOENCODING", "gbk")  # as on Chinese Windows: it has no ²
    heard = queue.SimpleQueue()
    monkeypatch.setattr("sys.stderr", SimpleNamespace(write=heard.put, flush=lambda: None))
    caller.ask(printing, "process")
    caller.until(lambda: caller.ends)
    assert caller.ends == [None]
    assert heard.get(timeout=30) == "R² = 1, 好\n"


def test_a_finished_job_keeps_no_table_alive(caller):
    data = replace(generate("line"))
    table = weakref.ref(data)
    gc.disable()  # as it is while a window is open
    try:
        caller.ask(partial(map, len, [data]), "process")
        caller.until(lambda: caller.runner.idle)
        caller.ask(partial(counting, 0), "thread")
        caller.until(lambda: caller.runner.idle)
        del data
        assert table() is None
    finally:
        gc.enable()
