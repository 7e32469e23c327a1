"""Starting the installed `pybash` command."""

import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

PYBASH = str(Path(sysconfig.get_path("scripts"), "pybash"))


@contextmanager
def serving(*arguments, **options):
    """Yields the link that `pybash serve` prints, and its process."""
    command = [PYBASH, "serve", "--host", "127.0.0.1", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield server.stdout.readline().split()[-1], server
        finally:
            server.kill()
