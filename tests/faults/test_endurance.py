"""Short versions of the two long benchmarks, which exit with an error if anything is wrong."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def run(script, *arguments):
    command = [sys.executable, BENCHMARKS / script, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_nothing_acknowledged_is_lost_to_a_kill():
    assert "6 kills, and it started after each" in run("kills.py", "--kills", 6)


def test_daemon_does_not_grow():
    assert "6,000 frames" in run("soak.py", "--frames", 6000, "--pictures", 500, "--pause", 1)
