"""The `handsay-train` command: builds packs and measures the shipped ones."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from handsay.errors import HandsayError
from handsay.packs import SHIPPED
from handsay_training.own import arguments as own


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="handsay-train",
        description="Builds and measures the model packs from the data in HANDSAY_DATASETS.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    tracker = commands.add_parser("tracker", help="quantise MediaPipe's networks")
    tracker.add_argument(
        "--weights",
        type=Path,
        default=Path(".venv-reference"),
        help="a folder with mediapipe 0.10.21 below it (default: %(default)s)",
    )
    alphabet = commands.add_parser("alphabet", help="train an alphabet and write its card")
    alphabet.add_argument("language", nargs="?", default="ase")
    signs = commands.add_parser("signs", help="train the sign pack and print its figures")
    guide = commands.add_parser("guide", help="average each sign over signers, for the guide")
    evaluate = commands.add_parser("evaluate", help="print a table of figures")
    evaluate.add_argument("what", choices=["signs", "continuous", "spelling", "alerts", "guide"])
    for command in (signs, evaluate):
        command.add_argument(
            "--work",
            type=Path,
            default=Path("build/signs"),
            help="where the checkpoints and the sibling pack are kept (default: %(default)s)",
        )
    for command in (tracker, alphabet, signs, guide, evaluate):
        command.add_argument(
            "--packs", type=Path, default=SHIPPED, help="the folder of packs (default: the shipped)"
        )
    own.add_command(commands)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        run(parse(argv))
    except HandsayError as error:
        print(f"handsay-train: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"handsay-train: {error}. Install handsay's `training` extra.", file=sys.stderr)
        return 1
    return 0


def run(arguments: argparse.Namespace) -> None:
    """Each branch imports its own code, so that measuring needs no PyTorch."""
    if arguments.command == "own":
        from handsay_training.own.command import train_own

        train_own(arguments)
        return
    packs = arguments.packs
    if arguments.command == "tracker":
        from handsay_training.tracker.build import build_tracker_pack

        build_tracker_pack(arguments.weights, packs / "tracker")
    elif arguments.command == "alphabet":
        from handsay_training.alphabets.train import train_alphabet

        print(train_alphabet(arguments.language, packs))
    elif arguments.command == "evaluate" and arguments.what == "spelling":
        from handsay_training.alphabets.evaluation import spelling_figures

        print_table(spelling_figures(packs))
    elif arguments.command == "evaluate" and arguments.what == "continuous":
        from handsay_training.signs.figures import continuous_figures

        print_table(continuous_figures(packs))
    elif arguments.command == "evaluate" and arguments.what == "alerts":
        from handsay_training.alerts import alert_figures

        print_table(alert_figures(packs))
    elif "guide" in (arguments.command, vars(arguments).get("what")):
        from handsay_training.guide.build import build_guide_pack
        from handsay_training.guide.figures import guide_figures

        if arguments.command == "guide":
            build_guide_pack(packs)
        print_table(guide_figures(packs))
    else:
        from handsay_training.signs.figures import sign_figures

        if arguments.command == "signs":
            from handsay_training.signs.build import build_sign_pack

            build_sign_pack(arguments.work, packs)
        print_table(sign_figures(arguments.work, packs))


def print_table(figures: Mapping[str, str]) -> None:
    print("| Measure | Result |\n|---|---|")
    for measure, result in figures.items():
        print(f"| {measure} | {result} |")
