"""Worker processes that are forked from one that has imported everything already.

A new one takes up to two seconds to start, and each window has several. A forked one is just as
much its window's own, and is stopped and killed by the same code. The real start is tested in
tests/core/jobs/, and by every test that runs the program as a command.
"""

import multiprocessing
import os
import sys
from multiprocessing.connection import Connection
from types import SimpleNamespace

from mlstudio.core.jobs import serve, worker

_IMPORTED = [
    __name__,
    "pytest",
    "mlstudio.core.files.tables",
    "mlstudio.core.lessons.facts",
    *(f"sklearn.{name}" for name in serve._LIBRARY),
]


class Forked:
    """As much of `subprocess.Popen` as a worker uses."""

    def __init__(self, command, stderr, env, **_others):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_IMPORTED)
        (source, writer), (reader, sink) = context.Pipe(False), context.Pipe(False)
        with source, sink, writer, reader, Connection(os.dup(stderr)) as printing:
            script = command[command.index("-c") + 1 :]
            self._process = context.Process(
                target=_run, args=(script, env, (source, sink, printing)), daemon=True
            )
            self._process.start()
            self.stdin = os.fdopen(os.dup(writer.fileno()), "wb")
            self.stdout = os.fdopen(os.dup(reader.fileno()), "rb")

    def kill(self):
        self._process.kill()

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self._process.exitcode

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        with self.stdin, self.stdout:
            self.wait()


def _run(script, environment, pipes):
    for number, pipe in enumerate(pipes):
        os.dup2(pipe.fileno(), number)
        pipe.close()
    os.environ.update(environment)
    sys.argv[:] = ["-c", *script[1:]]
    exec(script[0], {})


def fork_workers(patch):
    if sys.platform == "linux":  # elsewhere, forking is impossible or unsafe
        patch.setattr(worker, "subprocess", SimpleNamespace(Popen=Forked, PIPE=None))
