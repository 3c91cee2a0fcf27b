"""The time and peak memory of a process, start-up included."""

import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

# A child's peak memory starts from its parent's, so a small process of its own launches the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(*command: object) -> Cost:
    """What a command takes, on Linux."""
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Cost(*map(float, done.stdout.split()))


def timed(*arguments: object) -> Cost:
    """What `barec` takes with these arguments."""
    return cost(Path(sysconfig.get_path("scripts")) / "barec", *arguments)
