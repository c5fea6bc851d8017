"""Measures `handsay run` from outside: start-up, memory and CPU. Linux only.

python benchmarks/daemon.py [SOURCE] [--seconds N] [--starts N]
"""

import argparse
import statistics
import threading
import time

from driving import started


def measure_starts(source: str, starts: int) -> None:
    wall, cpu = [], []
    for _ in range(starts):
        start = time.monotonic()
        with started(source) as daemon:
            wall.append(time.monotonic() - start)
            cpu.append(daemon.cpu_seconds())
    print(
        f"Start to first frame, median of {starts}: "
        f"{statistics.median(wall):.2f} s, using {statistics.median(cpu):.2f} s of CPU"
    )


def measure_running(source: str, seconds: float, streams: list[str]) -> None:
    with started(source) as daemon:
        for path in streams:
            threading.Thread(target=daemon.desk.watch, args=(path,), daemon=True).start()
        frames, cpu = daemon.frames(), daemon.cpu_seconds()
        time.sleep(seconds)
        frames, cpu = daemon.frames() - frames, daemon.cpu_seconds() - cpu
        print(
            f"{'With a' if streams else 'With no'} page open: "
            f"{daemon.megabytes('VmRSS'):.0f} MB resident (peak {daemon.megabytes('VmHWM'):.0f}), "
            f"{frames / seconds:.1f} frames a second, {1000 * cpu / frames:.1f} ms of CPU a frame"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the daemon's start-up, memory and CPU.")
    parser.add_argument("source", nargs="?", default="demo")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--starts", type=int, default=5)
    arguments = parser.parse_args()
    measure_starts(arguments.source, arguments.starts)
    for streams in ([], ["/api/events", "/api/preview"]):
        measure_running(arguments.source, arguments.seconds, streams)


if __name__ == "__main__":
    main()
