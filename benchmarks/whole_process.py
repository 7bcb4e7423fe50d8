"""The time and peak memory of a command, from start to exit.

A child's peak counts that of its parent, so commands are started by this file, run on its own.
"""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Mapping, Sequence
from time import perf_counter as now
from typing import NamedTuple

_RSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Outcome(NamedTuple):
    ms: float
    peak_mib: float
    output: str


def run(command: Sequence[str], env: Mapping[str, str]) -> Outcome:
    """`env` adds to ours. A command that fails raises `CalledProcessError`."""
    launcher = [sys.executable, "-I", "-S", __file__, *command]
    return Outcome(*json.loads(subprocess.check_output(launcher, env={**os.environ, **env})))


def _launch(command: Sequence[str]) -> Outcome:
    start = now()
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )
    ms = 1e3 * (now() - start)
    if done.returncode:
        sys.exit(done.stderr or done.returncode)
    return Outcome(
        ms, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / _RSS_PER_MIB, done.stdout
    )


if __name__ == "__main__":
    print(json.dumps(_launch(sys.argv[1:])))
