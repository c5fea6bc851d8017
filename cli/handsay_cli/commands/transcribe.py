"""`handsay transcribe`"""

import json
from argparse import Namespace
from pathlib import Path

from handsay.conversation.token_json import token_to_json
from handsay.errors import InputError
from handsay.files import replacing
from handsay.recordings.footage import Footage
from handsay.recordings.outputs import Outputs
from handsay.recordings.subtitles import srt, vtt
from handsay.recordings.transcript import Transcriber, Transcript
from handsay.store.examples import taught_in
from handsay_cli.batch import batch_from
from handsay_cli.options import data_dir_from, packs_from, settings_from

ONE_LINE_FORMATS = {"text": ".txt", "json": ".json"}


def main(arguments: Namespace) -> int:
    names, form, folder = arguments.inputs, arguments.format, arguments.out
    if form not in ONE_LINE_FORMATS and len(names) > 1 and not folder:
        raise InputError(f"An .{form} file is for one input. Add --out DIR to get one for each.")
    reading, examples = settings_from(arguments).reading, taught_in(data_dir_from(arguments))
    transcriber = Transcriber(reading, examples, packs_from(arguments))
    outputs = folder and Outputs(folder, names, ONE_LINE_FORMATS.get(form, f".{form}"))

    def transcribe(footage: Footage, name: str) -> str:
        target = outputs and outputs.path_for(name)
        content = _written(transcriber.transcribe(footage), name, form, folder or Path())
        if not target:
            return content
        with replacing(target) as file:
            file.write(content.encode(errors="backslashreplace"))
        return f"{target}\n"

    with batch_from(arguments) as batch:
        batch.each(names, transcribe, lambda text: print(text, end=""))
    return batch.status


def _written(transcript: Transcript, name: str, form: str, folder: Path) -> str:
    if form == "text":
        return f"{transcript.text}\n"
    if form == "json":
        tokens = list(map(token_to_json, transcript.tokens))
        line = {"input": name, "text": transcript.text, "tokens": tokens}
        return json.dumps(line, ensure_ascii=False) + "\n"
    if form == "eaf":
        from handsay.recordings.elan import eaf  # The other formats do without XML.

        return eaf(transcript, Path(name), folder)
    return srt(transcript) if form == "srt" else vtt(transcript)
