"""Every command's arguments."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from handsay.reading.tokens import Mode
from handsay_cli.terminal import complain

ANY_INPUT = "a video, a photo or a recording (.npz)"


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See `{self.prog} --help`.")
        sys.exit(2)


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = Parser(prog="handsay", description="Turns signing into text, offline.")
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    parser.set_defaults(config=_path_in("HANDSAY_CONFIG"), data_dir=_path_in("HANDSAY_DATA_DIR"))
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for add in (_run, _transcribe, _track, _teach, _signs, _compose, _bench):
        add(commands)
    arguments, rest = parser.parse_known_args(argv)
    # argparse ends a list at the first option, but people put options anywhere.
    lists = [value for value in vars(arguments).values() if isinstance(value, list)]
    for word in rest:
        if word.startswith("-") or not lists:
            parser.error(f"unrecognised argument: {word}")
        lists[0].append(word)
    if arguments.version:
        from importlib.metadata import version

        print(f"handsay {version('handsay')}")
        parser.exit()
    if arguments.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return arguments


def _run(commands: Any) -> None:
    run = _command(commands, "run", "watch a camera and serve the desk page")
    run.add_argument(
        "--source",
        metavar="picamera|webcam[:N]|demo|FILE",
        help="default: the Pi camera where picamera2 is installed, else the webcam",
    )
    run.add_argument(
        "--port",
        type=_port,
        metavar="N",
        help="of the desk page (default 8080; 0 takes a free one)",
    )
    run.add_argument(
        "--phone-port", type=int, choices=[0], metavar="0", help="listen for no phones"
    )
    _reading_options(run)


def _transcribe(commands: Any) -> None:
    transcribe = _command(commands, "transcribe", "print the text of videos, photos or recordings")
    transcribe.add_argument("inputs", nargs="+", metavar="INPUT", help=ANY_INPUT)
    transcribe.add_argument(
        "--format", choices=["text", "json"], default="text", help="either way, one line an input"
    )
    _reading_options(transcribe)


def _track(commands: Any) -> None:
    track = _command(commands, "track", "save the landmarks in videos as recordings")
    track.add_argument("inputs", nargs="+", metavar="VIDEO", help="a video or a photo")
    track.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets <stem>.npz")


def _teach(commands: Any) -> None:
    teach = _command(commands, "teach", "teach a sign from one to five examples")
    teach.add_argument("name", metavar="NAME", help="a word, a name, a phrase or a letter")
    teach.add_argument("clips", nargs="+", metavar="CLIP", help=f"one example: {ANY_INPUT}")
    _language_options(teach)


def _signs(commands: Any) -> None:
    signs = _command(commands, "signs", "list, remove, export or import taught signs")
    actions = signs.add_subparsers(dest="action", required=True, title="actions", metavar="ACTION")
    _command(actions, "list", "print each taught sign and how many examples it has")
    _command(actions, "remove", "forget signs").add_argument("names", nargs="+", metavar="NAME")
    for action, summary in (
        ("export", "write all taught signs to one file"),
        ("import", "add the signs in an exported file"),
    ):
        _command(actions, action, summary).add_argument("file", type=Path, metavar="FILE")


def _compose(commands: Any) -> None:
    compose = _command(commands, "compose", "turn glosses into an English sentence")
    compose.add_argument(
        "glosses", nargs="*", metavar="GLOSS", help="with none, each line of standard input"
    )


def _bench(commands: Any) -> None:
    bench = _command(commands, "bench", "measure what each stage costs on this machine")
    bench.add_argument(
        "video", nargs="?", type=Path, metavar="VIDEO", help="default: the drawn signer"
    )


def _command(commands: Any, name: str, summary: str) -> ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}."
    command: ArgumentParser = commands.add_parser(name, help=summary, description=description)
    # With no default of their own, these survive being given before an action of `signs`.
    shared = command.add_argument_group("for every command", argument_default=SUPPRESS)
    shared.add_argument("--config", type=Path, metavar="FILE", help="settings (or HANDSAY_CONFIG)")
    shared.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="where messages and taught signs are kept (or HANDSAY_DATA_DIR)",
    )
    return command


def _reading_options(command: ArgumentParser) -> None:
    command.add_argument("--mode", choices=[mode.value for mode in Mode], help="default: auto")
    _language_options(command)


def _language_options(command: ArgumentParser) -> None:
    command.add_argument("--language", metavar="ase|rsl", help="default: ase, which is ASL")
    command.add_argument(
        "--vocabulary",
        metavar="everyday|all|taught|FILE",
        help="default: everyday. FILE has one gloss a line",
    )


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text} is not a port from 0 to 65535")
    return int(text)


def _path_in(variable: str) -> Path | None:
    return Path(os.environ[variable]) if os.environ.get(variable) else None
