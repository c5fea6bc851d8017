"""A transcript as an ELAN annotation file, in EAF 3.0."""

import mimetypes
import os
import re
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from handsay.language.words import DOUBT, MAYBE_NOT
from handsay.reading.tokens import UNREAD, Token
from handsay.recordings.cues import in_turn, sentence_cues
from handsay.recordings.npz import is_recording
from handsay.recordings.transcript import Transcript

SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
TIER_TYPE = "default-lt"
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def eaf(transcript: Transcript, media: Path, folder: Path) -> str:
    """`folder` is where it will be kept. ELAN finds `media` from there if both are moved."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    document = Element(
        "ANNOTATION_DOCUMENT", SCHEMA, AUTHOR="handsay", DATE=now, FORMAT="3.0", VERSION="3.0"
    )
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if not is_recording(media):
        relative = quote(os.fsencode(os.path.relpath(media.resolve(), folder.resolve())))
        SubElement(
            header,
            "MEDIA_DESCRIPTOR",
            MEDIA_URL=media.resolve().as_uri(),
            RELATIVE_MEDIA_URL=relative if relative.startswith("../") else f"./{relative}",
            MIME_TYPE=mimetypes.guess_type(f"a{media.suffix}")[0] or "video/*",
        )
    glosses = [(token.start, token.end, _gloss(token)) for token in transcript.tokens]
    tiers = {
        "Glosses": in_turn(glosses, transcript),
        "English" if transcript.language == "ase" else "Text": sentence_cues(transcript, False),
    }
    # Each edge has a slot of its own, so that dragging one in ELAN moves no other.
    edges = [time for cues in tiers.values() for cue in cues for time in (cue.start, cue.end)]
    order, numbers = SubElement(document, "TIME_ORDER"), count(1)
    for slot, time in sorted(enumerate(edges, 1), key=lambda edge: edge[1]):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot}", TIME_VALUE=str(time))
    for name, cues in tiers.items():
        tier = SubElement(document, "TIER", LINGUISTIC_TYPE_REF=TIER_TYPE, TIER_ID=name)
        for cue in cues:
            number = next(numbers)
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{number}",
                TIME_SLOT_REF1=f"ts{2 * number - 1}",
                TIME_SLOT_REF2=f"ts{2 * number}",
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = NOT_IN_XML.sub("\ufffd", cue.text)
    SubElement(
        document,
        "LINGUISTIC_TYPE",
        GRAPHIC_REFERENCES="false",
        LINGUISTIC_TYPE_ID=TIER_TYPE,
        TIME_ALIGNABLE="true",
    )
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, "unicode")}\n'


def _gloss(token: Token) -> str:
    doubt = "" if token.sure or token.label == UNREAD else DOUBT
    return f"{token.label}{doubt} {MAYBE_NOT}" if token.head_shake else token.label + doubt
