"""Tests call `barec` and `papermill` as users do, in a new process."""

import os
import subprocess
import sysconfig
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any


def command(
    name: str,
    *arguments: object,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
    fails: bool = False,
    both: bool = False,
) -> str:
    """Standard output; or standard error, if the command is meant to fail; or `both`."""
    environment = {key: value for key, value in (env or os.environ).items() if key != "IN_TEST"}
    line = [str(Path(sysconfig.get_path("scripts")) / name), *map(str, arguments)]
    # Given a pipe, even an empty one, papermill reads its notebook from there.
    source: dict[str, Any] = {"input": stdin} if stdin else {"stdin": subprocess.DEVNULL}
    done = subprocess.run(line, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", **source)
    assert (done.returncode != 0) == fails, f"{name} exited with {done.returncode}:\n{done.stderr[-3000:]}"
    assert name != "barec" or "Traceback" not in done.stderr, done.stderr
    return str(done.stdout + done.stderr if both else done.stderr if fails else done.stdout)


barec = partial(command, "barec")
