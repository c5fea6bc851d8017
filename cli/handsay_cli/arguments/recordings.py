"""The commands that read files."""

from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import ANY_INPUT, add_command, add_reading_options


def add_commands(commands: Any) -> None:
    _transcribe(commands)
    _track(commands)


def _transcribe(commands: Any) -> None:
    transcribe = add_command(
        commands, "transcribe", "print the text of videos, photos or recordings"
    )
    transcribe.add_argument("inputs", nargs="+", metavar="INPUT", help=ANY_INPUT)
    transcribe.add_argument(
        "--format", choices=["text", "json"], default="text", help="either way, one line an input"
    )
    add_reading_options(transcribe)


def _track(commands: Any) -> None:
    track = add_command(commands, "track", "save the landmarks in videos as recordings")
    track.add_argument("inputs", nargs="+", metavar="VIDEO", help="a video or a photo")
    track.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets <stem>.npz")
