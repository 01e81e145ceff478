from subprocess import DEVNULL, PIPE, Popen

import pytest


@pytest.fixture(scope="session")
def display():
    """A virtual screen."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    with Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
