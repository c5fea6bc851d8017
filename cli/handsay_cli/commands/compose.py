"""`handsay compose`"""

from argparse import Namespace
from functools import partial

from handsay.errors import InputError
from handsay.language.sentence import compose_glosses
from handsay_cli.options import settings_from

STANDARD_INPUT = 0
LONGEST_LINE = 100_000
"""Characters."""


def main(arguments: Namespace) -> int:
    settings_from(arguments)
    if arguments.glosses:
        print(compose_glosses(" ".join(arguments.glosses).split()))
        return 0
    try:
        with open(STANDARD_INPUT, encoding="utf-8-sig", closefd=False) as lines:
            for number, line in enumerate(iter(partial(lines.readline, LONGEST_LINE + 1), ""), 1):
                if len(line.rstrip("\n")) > LONGEST_LINE:
                    raise InputError(f"Line {number} is over {LONGEST_LINE:,} characters.")
                print(compose_glosses(line.split()))
    except UnicodeDecodeError as error:
        raise InputError("Standard input is not UTF-8 text. Save it as UTF-8.") from error
    return 0
