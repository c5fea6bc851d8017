"""`handsay transcribe`"""

import json
from argparse import Namespace
from pathlib import Path

from handsay.conversation.token_json import token_to_json
from handsay.language.sentence import compose
from handsay.recordings.inputs import landmarks_in
from handsay.stages import open_reader, read_whole
from handsay.store.examples import taught_in
from handsay_cli.options import data_dir_from, packs_from, settings_from
from handsay_cli.terminal import for_each_input, progress_bar


def main(arguments: Namespace) -> int:
    reading, packs = settings_from(arguments).reading, packs_from(arguments)
    reader = open_reader(**vars(reading), examples=taught_in(data_dir_from(arguments)), packs=packs)

    def transcribe(name: str) -> None:
        with progress_bar(name) as progress:
            messages = read_whole(landmarks_in(Path(name), progress, packs), reader)
        text = " ".join(compose(message, reading.language) for message in messages)
        if arguments.format == "json":
            tokens = [token_to_json(token) for message in messages for token in message]
            print(json.dumps({"input": name, "text": text, "tokens": tokens}, ensure_ascii=False))
        else:
            print(text)

    return for_each_input(arguments.inputs, transcribe)
