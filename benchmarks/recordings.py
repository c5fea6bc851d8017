"""Times the commands that read files, from outside. It needs HANDSAY_DATASETS and ffmpeg.

python benchmarks/recordings.py [clip] [search] [memory] [cores] [--minutes N]

`search` has to index an hour of signing once, which takes some minutes.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from handsay_training.corpus import datasets

HANDSAY = Path(sys.executable).with_name("handsay")
REPEATS = 5
SMALL = "fps=10,scale=480:270,setsar=1"
"""A first reading is shorter at this size and rate. An index is no smaller."""


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    megabytes: float


def run(*arguments: object, fresh: bool = False) -> Run:
    if fresh:
        shutil.rmtree("data", ignore_errors=True)
    environment = os.environ | {"HANDSAY_DATA_DIR": "data", "HANDSAY_CONFIG": ""}
    environment["XDG_CONFIG_HOME"] = str(Path.cwd())
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed copy has its bytecode.
    start = time.monotonic()
    command = [str(part) for part in (HANDSAY, *arguments)]
    with (
        Path("log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, env=environment) as child,
    ):
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(Path("log").read_text())
    return Run(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 977)


def show(title: str, *runs: Run) -> None:
    wall, cpu, megabytes = map(
        statistics.median, zip(*(vars(r).values() for r in runs), strict=True)
    )
    print(f"{title:<56}{wall:9.2f}{cpu:9.2f}{megabytes:9.0f}", flush=True)


def repeated(title: str, *arguments: object, fresh: bool = False) -> None:
    show(title, *(run(*arguments, fresh=fresh) for _ in range(REPEATS)))


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def looped(name: str, sources: Sequence[Path], seconds: float, filters: str = "null") -> str:
    """The sources end to end, encoded once and then copied over and over."""
    inputs = [part for source in sources for part in ("-i", source)]
    graph = "".join(f"[{n}:v]{SMALL}[v{n}];" for n in range(len(sources)))
    graph += "".join(f"[v{n}]" for n in range(len(sources)))
    graph += f"concat=n={len(sources)},{filters}"
    ffmpeg(*inputs, "-filter_complex", graph, "-preset", "ultrafast", "once.mp4")
    ffmpeg("-stream_loop", -1, "-i", "once.mp4", "-t", seconds, "-c", "copy", name)
    return name


def sentences() -> list[Path]:
    return sorted((datasets() / "videos/sentences").glob("*.mp4"))


def clip() -> None:
    repeated("--help", "--help")
    ffmpeg("-i", sentences()[0], "-t", 3, "-r", 30, "clip.mp4")
    repeated("transcribe, 3 s of fluent signing", "transcribe", "clip.mp4", fresh=True)
    repeated("  again", "transcribe", "clip.mp4")


def search(minutes: float) -> None:
    video = looped("long.mp4", sentences(), 60 * minutes)
    show(f"search, {minutes:g} minutes of fluent signing", run("search", "help", video, fresh=True))
    print(f"  (the cache holds {sum(p.stat().st_size for p in Path('data/cache').iterdir()):,} B)")
    repeated("  again, for another sign", "search", "water", video)
    repeated("  again, for a spelled name", "search", "anna", video)
    example = datasets() / "videos/signs-train/HELP-27209.mp4"
    repeated("  again, like a clip", "search", "--like", example, video)
    show("  again, a copy under another name", run("search", "help", shutil.copy(video, "b.mp4")))
    show("  again, with a report", run("search", "want", video, "--report", "report.html"))


def memory() -> None:
    """One sentence every five minutes, and a blank picture in between."""
    for minutes in (10, 120):
        video = looped("sparse.mp4", sentences()[:1], 60 * minutes, "tpad=stop_duration=294")
        show(
            f"track, {minutes} minutes, mostly blank", run("track", video, "--out", ".", fresh=True)
        )
        show("  then transcribe", run("transcribe", video, "--format", "srt"))
        show("  then search", run("search", "help", video))


def cores() -> None:
    for jobs in sorted({1, len(os.sched_getaffinity(0))}):
        options = "--out", "out", "--jobs", jobs
        show(f"track, 14 videos, {jobs} at once", run("track", *sentences(), *options, fresh=True))


def main() -> None:
    parser = argparse.ArgumentParser(description="Times transcribe, search and track.")
    parser.add_argument("parts", nargs="*", metavar="clip|search|memory|cores")
    parser.add_argument("--minutes", type=float, default=60, help="of video to search")
    options = parser.parse_args()
    parts = {
        "clip": clip,
        "search": lambda: search(options.minutes),
        "memory": memory,
        "cores": cores,
    }
    os.environ["HANDSAY_DATASETS"] = str(datasets().resolve())
    print(f"{'':<56}{'Wall s':>9}{'CPU s':>9}{'Peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in options.parts or parts:
            parts[name]()


if __name__ == "__main__":
    main()
