import subprocess
import sys
import time

import pytest

from mlstudio.core.files.scenes import open_scene

SAVING = """
import sys, pathlib
from mlstudio.core.scene.changes import change, example
from mlstudio.core.files import scenes, writing
content = scenes.encode(change(example(), {"data.points": 50_000}))
while True:
    writing.write_atomically(pathlib.Path(sys.argv[1]), content)
    print(flush=True)
"""


@pytest.mark.parametrize("seconds", [0.001, 0.004, 0.013])
def test_a_process_that_is_killed_while_saving_leaves_a_whole_file(tmp_path, seconds):
    path = tmp_path / "work.mlstudio"
    with subprocess.Popen([sys.executable, "-c", SAVING, path], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(seconds)
        child.kill()
    assert len(open_scene(path).data) == 50_000
