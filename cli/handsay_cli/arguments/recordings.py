"""The commands that read files."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import ANY_INPUT, add_command, add_reading_options


def add_commands(commands: Any) -> None:
    for command in (_transcribe(commands), _search(commands), _track(commands)):
        command.add_argument(
            "--jobs",
            type=_within(int, 1, 256),
            metavar="N",
            help="files worked on at once (default: one for each core)",
        )
        command.add_argument(
            "--cache-mb",
            type=_within(int, 0, 10_000_000),
            default=os.environ.get("HANDSAY_CACHE_MB") or 2000,
            metavar="N",
            help="the cache's limit (or HANDSAY_CACHE_MB; default 2000; 0 does without it)",
        )


def _transcribe(commands: Any) -> ArgumentParser:
    transcribe = add_command(
        commands, "transcribe", "print the text or subtitles of videos, photos or recordings"
    )
    transcribe.add_argument("inputs", nargs="+", metavar="INPUT", help=ANY_INPUT)
    transcribe.add_argument(
        "--format",
        choices=["text", "json", "srt", "vtt", "eaf"],
        default="text",
        help="text and json are one line an input; eaf is for ELAN",
    )
    transcribe.add_argument(
        "--out", type=Path, metavar="DIR", help="gets a file for each input, such as <stem>.srt"
    )
    add_reading_options(transcribe)
    return transcribe


def _search(commands: Any) -> ArgumentParser:
    search = add_command(commands, "search", "find a sign or a spelled word in videos")
    search.usage = (
        "%(prog)s SIGN INPUT... [options]\n       %(prog)s --like CLIP INPUT... [options]"
    )
    search.set_defaults(misuse=search.error)
    search.add_argument(
        "words",
        nargs="+",
        metavar="SIGN INPUT",
        help="a built-in or taught sign or a spelled word, then videos, recordings or folders",
    )
    search.add_argument(
        "--like", metavar="CLIP", help="find what this clip shows, in place of SIGN"
    )
    search.add_argument(
        "--format", choices=["text", "json"], default="text", help="either way, one line a hit"
    )
    search.add_argument(
        "--report", type=_page, metavar="FILE.html", help="write timelines and thumbnails too"
    )
    search.add_argument(
        "--min-confidence",
        type=_within(float, 0.0001, 1),
        metavar="P",
        help="leave out weaker hits (default 0.1, or 0.01 for json)",
    )
    search.add_argument("--language", metavar="ase|rsl", help="default: ase, which is ASL")
    return search


def _track(commands: Any) -> ArgumentParser:
    track = add_command(commands, "track", "save the landmarks in videos as recordings")
    track.add_argument("inputs", nargs="+", metavar="VIDEO", help="a video or a photo")
    track.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets <stem>.npz")
    return track


def _within(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) <= most:
            raise ArgumentTypeError(f"{text} is not from {least} to {most}")
        return kind(text)

    return number


def _page(text: str) -> Path:
    """A forgotten name would otherwise put the report in place of the video that follows it."""
    path = Path(text)
    if path.suffix.lower() not in (".html", ".htm"):
        raise ArgumentTypeError(f"{text} does not end in .html")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder {path.parent}")
    return path
