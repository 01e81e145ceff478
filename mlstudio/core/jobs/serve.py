"""The worker process's own end: it runs jobs from its input and writes their results."""

import io
import os
import pickle
import queue
import signal
import sys
import threading
from importlib import import_module
from typing import IO, Any

from mlstudio.core.base.caches import Table, turn_to_table
from mlstudio.core.base.cancel import Cancelled, checkpoint, unwanted
from mlstudio.core.base.i18n import set_language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.jobs.worker import failure_of

_LIBRARY = ("svm", "neighbors", "ensemble", "naive_bayes", "neural_network", "mixture")


def serve() -> None:
    # The pipes are ours alone: a student's print() or input() must not touch them.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.argv[1] == "True" and hasattr(os, "nice"):
        os.nice(5)
    messages: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
    stop = threading.Event()
    threading.Thread(target=_listen, args=(source, messages, stop), daemon=True).start()
    unwanted.set(stop.is_set)
    tables: dict[bytes, Table] = {}

    def send(kind: str, value: object = None) -> None:
        sink.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
        sink.flush()

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, token: bytes) -> Table:
            return tables[token]

    while True:
        kind, *rest = messages.get()
        if kind == "preload":
            for name in _LIBRARY:
                import_module(f"sklearn.{name}")
            continue
        language, sent, packed = rest
        tables = {token: tables[token] if data is None else data for token, data in sent.items()}
        if tables:
            turn_to_table(max(tables.values(), key=len))
        set_language(language)
        try:
            job = Unpacker(io.BytesIO(packed)).load()
            send("began")
            for result in job():
                send("result", result)
                checkpoint()
            send("done")
        except Cancelled as cancelled:
            send("raised", cancelled)
        except StudioError as error:
            send("raised", StudioError(str(error)))
        except Exception as error:
            send("raised", failure_of(error))


def _listen(
    source: IO[bytes], messages: queue.SimpleQueue[tuple[Any, ...]], stop: threading.Event
) -> None:
    try:
        while True:
            message = pickle.load(source)
            if message[0] == "stop":
                stop.set()
                continue
            if message[0] == "run":
                stop.clear()
            messages.put(message)
    finally:
        os._exit(0)  # the window is gone, so whatever is running has no reader
