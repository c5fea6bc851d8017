"""A search's hits as one web page that needs nothing else."""

import base64
import math
import os
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from handsay.files import replacing
from handsay.reading.tokens import Kind
from handsay.recordings.search import Found, Searched, ranked

MOST_SHOWN = 500
"""Hits. Their thumbnails make a page of up to some 8 MB."""
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def write_report(path: Path, label: str, inputs: Sequence[Searched]) -> None:
    hits = ranked(inputs)
    ranks = {hit: rank for rank, hit in enumerate(hits[:MOST_SHOWN], 1)}
    by_input = {one.input: one for one in inputs}
    with_hits = dict.fromkeys(hit.input for hit in ranks)
    sections = [_section(by_input[name], ranks) for name in with_hits]
    if rest := [f"<li>{_text(one.input)}</li>" for one in inputs if not one.hits]:
        summary = f"<summary>Nothing found in {_counted(len(rest), 'file')}</summary>"
        sections.append(f"<details>{summary}<ul>{''.join(rest)}</ul></details>")
    doubtful = sum(not hit.sure for hit in hits)
    shown = f" The best {MOST_SHOWN} are shown." if len(hits) > MOST_SHOWN else ""
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{_text(label)} · handsay search</title>
<style>{files("handsay.recordings").joinpath("report.css").read_text("utf-8")}</style>
<header>
<h1>{_text(label)}</h1>
<p>{_counted(len(hits), "hit")} in {_counted(len(inputs), "file")} searched:
{len(hits) - doubtful} likely, {doubtful} not sure.{shown}</p>
</header>
<main>{"".join(sections)}</main>
</html>
"""
    with replacing(path) as file:
        file.write(page.encode())


def clock_time(seconds: float) -> str:
    """As a player shows it: 1:02.5, or 1:00:02.5 past the hour."""
    minutes, tenths = divmod(round(abs(seconds) * 10), 600)
    lead = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{'-' * (seconds < 0)}{lead}:{tenths / 10:04.1f}"


def _section(one: Searched, ranks: Mapping[Found, int]) -> str:
    from handsay.recordings.thumbnails import thumbnails  # It loads FFmpeg and OpenCV.

    hits = [hit for hit in one.hits if hit in ranks]
    pictures = thumbnails(Path(one.input), map(_middle, hits))
    marks = (_mark(hit, ranks[hit], one) for hit in reversed(hits))
    cards = (_card(hit, ranks[hit], pictures.get(_middle(hit))) for hit in hits)
    return f"""
<section>
<h2>{_text(one.input)}</h2>
<div class="timeline" role="group" aria-label="Timeline">{"".join(marks)}</div>
<p class="ends"><span>{clock_time(one.start)}</span><span>{clock_time(one.end)}</span></p>
<ol>{"".join(cards)}</ol>
</section>"""


def _mark(hit: Found, rank: int, one: Searched) -> str:
    seconds = one.end - one.start or math.inf
    left, width = (hit.start - one.start) / seconds, (hit.end - hit.start) / seconds
    place = f"left: {left:.3%}; width: {width:.3%}; height: {0.2 + 0.8 * hit.confidence:.0%}"
    title = f"{clock_time(hit.start)}, {_belief(hit)}"
    return f'<a href="#hit-{rank}" class="{_style(hit)}" style="{place}" title="{title}"></a>'


def _card(hit: Found, rank: int, jpeg: bytes | None) -> str:
    start, picture = clock_time(hit.start), ""
    if jpeg:
        source = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        picture = f'<img src="{source}" alt="The signer at {start}">'
    how = "signed" if hit.kind is Kind.SIGN else "spelled"
    return f"""
<li id="hit-{rank}" class="{_style(hit)}">{picture}
<p><b>{start} – {clock_time(hit.end)}</b> <span>#{rank}</span></p>
<p><mark>{_belief(hit)}</mark> <span>{how}</span></p></li>"""


def _middle(hit: Found) -> float:
    return (hit.start + hit.end) / 2


def _style(hit: Found) -> str:
    return "sure" if hit.sure else "doubtful"


def _belief(hit: Found) -> str:
    return f"{hit.confidence:.0%}" + ("" if hit.sure else ", not sure")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _text(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return escape(os.fsencode(name).decode(errors="replace"))
