"""`handsay search`"""

import json
from argparse import Namespace
from pathlib import Path

from handsay.conversation.token_json import DECIMALS
from handsay.reading.tokens import Kind
from handsay.recordings.footage import Footage
from handsay.recordings.inputs import files_among
from handsay.recordings.report import clock_time, write_report
from handsay.recordings.search import Found, Like, Search, Searched, ranked
from handsay.store.examples import taught_in
from handsay.teaching.limits import collect_take, sign_name
from handsay_cli.batch import batch_from
from handsay_cli.options import data_dir_from, settings_from
from handsay_cli.terminal import complain, printable

FAINTEST = {"text": 0.1, "json": 0.01}
"""A person wants a list that they can go through. A program can rank and filter a long one."""


def main(arguments: Namespace) -> int:
    names = arguments.words if arguments.like else arguments.words[1:]
    if not names:
        arguments.misuse("give a SIGN or --like CLIP, and then where to look")
    language = settings_from(arguments).reading.language
    examples = taught_in(data_dir_from(arguments))
    faintest = arguments.min_confidence or FAINTEST[arguments.format]
    sought: list[str | Like] = []
    searched: list[Searched] = []
    with batch_from(arguments) as batch:
        if arguments.like:
            batch.each([arguments.like], _example, sought.append)
        else:
            sought.append(sign_name(arguments.words[0]))
        if not sought:
            return batch.status
        search = Search(sought[0], language, examples, batch.packs, faintest)
        batch.each(files_among(names, batch.refuse), search.through, searched.append)
    if arguments.report and searched:  # First, in case the list is piped into `head`.
        write_report(arguments.report, search.label, searched)
    if hits := ranked(searched):
        print("\n".join(map(_json if arguments.format == "json" else _text, hits)))
    elif searched:
        complain(f"{search.label} was not found at a --min-confidence of {faintest:g}.")
    return batch.status


def _example(footage: Footage, name: str) -> Like:
    return Like(Path(name).stem.upper(), collect_take(footage.landmarks(), name))


def _text(hit: Found) -> str:
    label = hit.label + ("" if hit.sure else "(?)") + ("" if hit.kind is Kind.SIGN else " spelled")
    fields = hit.input, clock_time(hit.start), clock_time(hit.end), f"{hit.confidence:.2f}", label
    return "\t".join(map(printable, fields))


def _json(hit: Found) -> str:
    times = {"start": round(hit.start, DECIMALS), "end": round(hit.end, DECIMALS)}
    line = vars(hit) | times | {"confidence": round(hit.confidence, 4), "sure": hit.sure}
    return json.dumps(line, ensure_ascii=False)
