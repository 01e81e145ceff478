"""A thread that runs one job at a time, and always takes the newest request next."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from mlstudio.core.base.cancel import Cancelled, unwanted
from mlstudio.core.jobs.worker import Job, Result, Where, Worker, failure_of

T = TypeVar("T")


@dataclass(eq=False)
class Request(Generic[Result]):
    job: Job[Result]  # must pickle, as must its results, unless it runs in the thread
    on_result: Callable[[Result], None]
    on_end: Callable[[Exception | None], None] = lambda error: None  # not called if cancelled
    where: Where = "thread"
    patience: float = 0.0  # seconds that it may run, in all, once a newer request is waiting
    cancelled: bool = False


class JobRunner:
    """`post` hands a call to the thread that submits requests, where all callbacks then run."""

    def __init__(self, post: Callable[[Callable[[], None]], None], worker: Worker) -> None:
        self._post, self._worker = post, worker
        self._wake = threading.Condition()
        self._waiting: Request | None = None
        self._unfinished: set[Request] = set()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="runner", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        """Whether every request has ended and its results have been handed over."""
        return not self._unfinished

    def submit(self, request: Request) -> None:
        with self._wake:
            self._unfinished -= {self._waiting}
            self._unfinished.add(request)
            self._waiting = request
            self._wake.notify()

    def cancel(self) -> None:
        """From now on, no earlier request is heard from."""
        with self._wake:
            for request in self._unfinished:
                request.cancelled = True
            self._unfinished.clear()
            self._waiting = None

    def close(self) -> None:
        self.cancel()
        with self._wake:
            self._closed = True
            self._wake.notify()
        self._worker.close()
        self._thread.join(2)

    def _serve(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                request, self._waiting = self._waiting, None
            assert request
            self._run(request)
            del request  # or an idle runner would keep its last table alive

    def _run(self, request: Request) -> None:
        deadline = time.monotonic() + request.patience

        def overtaken() -> bool:
            return request.cancelled or (bool(self._waiting) and time.monotonic() >= deadline)

        def post(call: Callable[[], None]) -> None:
            if not self._closed:  # a job may outlast its window
                self._post(call)

        def tell(callback: Callable[[T], None], value: T) -> None:
            post(lambda: None if request.cancelled else callback(value))

        unwanted.set(overtaken)
        try:
            local = request.where == "thread"
            for result in request.job() if local else self._worker.run(request.job, request.where):
                tell(request.on_result, result)
                if local and overtaken():
                    raise Cancelled
            tell(request.on_end, None)
        except Cancelled:
            pass
        except Exception as error:
            tell(request.on_end, failure_of(error))
        post(lambda: self._unfinished.discard(request))
