"""Reads rows straight from a SQLite file's pages, as sqlite.org/fileformat2.html lays them out.

SQLite reaches a row only through the header, the schema and the table's tree, so one bad page can
hide everything. Here it costs only the rows that were on it.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

Value = int | float | str | bytes | None

MAGIC = b"SQLite format 3\0"
JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
PAGE_BYTES = 4096
"""SQLite's default, which handsay never changes."""
TABLE_LEAF = 13
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
CONSTANTS = {0: None, 8: 0, 9: 1}
FLOAT, FIRST_STRING = 7, 12
"""With the two above, the codes that give a value's type."""


class Pages:
    """As they were before the write in `journal`, which a read-only disk cannot undo."""

    def __init__(self, file: BinaryIO, journal: bytes = b"") -> None:
        self._descriptor = file.fileno()
        self._size = os.fstat(self._descriptor).st_size
        self._before = dict(_journalled(journal))
        if self._before:
            self._size = min(self._size, int.from_bytes(journal[16:20]) * PAGE_BYTES)

    def version(self) -> int:
        """The schema's, or 0 if the header is gone."""
        header = self._page(1)
        return int.from_bytes(header[60:64], signed=True) if header.startswith(MAGIC) else 0

    def rows(self) -> Iterator[tuple[int, list[Value]]]:
        """The id and values of each whole row, of whichever table."""
        for number in range(2, -(-self._size // PAGE_BYTES) + 1):  # The first holds the schema.
            page = self._page(number)
            if len(page) < 8 or page[0] != TABLE_LEAF:
                continue
            for pointer in range(8, min(8 + 2 * int.from_bytes(page[3:5]), len(page)), 2):
                with suppress(ValueError, IndexError, struct.error):
                    yield self._row(page, int.from_bytes(page[pointer : pointer + 2]))

    def _page(self, number: int) -> bytes:
        if number in self._before:
            return self._before[number]
        with suppress(OSError):  # A worn card has sectors that cannot be read.
            return os.pread(self._descriptor, PAGE_BYTES, (number - 1) * PAGE_BYTES)
        return b""

    def _row(self, page: bytes, at: int) -> tuple[int, list[Value]]:
        size, at = _varint(page, at)
        row_id, at = _varint(page, at)
        if size > self._size:
            raise ValueError
        here = _bytes_on_the_leaf(size)
        record, onward = bytearray(page[at : at + here]), page[at + here : at + here + 4]
        while len(record) < size:
            overflow = self._page(int.from_bytes(onward))
            if len(overflow) <= len(onward):
                raise ValueError
            onward = overflow[:4]
            record += overflow[4 : 4 + size - len(record)]
        return row_id, _values(bytes(record))


def _journalled(journal: bytes) -> Iterator[tuple[int, bytes]]:
    """Pages by number. Each run of them has a header, which fills a sector."""
    at, sector = 0, int.from_bytes(journal[20:24])
    while sector and journal.startswith(JOURNAL_MAGIC, at):
        count, step = int.from_bytes(journal[at + 8 : at + 12]), 4 + PAGE_BYTES + 4
        end = at + sector + count * step
        for start in range(at + sector, min(end, len(journal) - step + 1), step):
            yield int.from_bytes(journal[start : start + 4]), journal[start + 4 : start + step - 4]
        at = -(-end // sector) * sector


def _bytes_on_the_leaf(size: int) -> int:
    most, least = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23
    if size <= most:
        return size
    remainder = least + (size - least) % (PAGE_BYTES - 4)
    return remainder if remainder <= most else least


def _values(record: bytes) -> list[Value]:
    header_end, at = _varint(record, 0)
    values: list[Value] = []
    end = header_end
    while at < header_end:
        code, at = _varint(record, at)
        start = end
        if code >= FIRST_STRING:
            end += (code - FIRST_STRING) // 2
            values.append(record[start:end].decode() if code % 2 else record[start:end])
        elif code in INTEGER_BYTES:
            end += INTEGER_BYTES[code]
            values.append(int.from_bytes(record[start:end], signed=True))
        elif code == FLOAT:
            end += 8
            values.append(struct.unpack(">d", record[start:end])[0])
        elif code in CONSTANTS:
            values.append(CONSTANTS[code])
        else:
            raise ValueError
    if end != len(record):
        raise ValueError
    return values


def _varint(content: bytes, at: int) -> tuple[int, int]:
    """The number, and where the next thing starts. Nothing here needs the ninth byte."""
    number = 0
    for index in range(at, at + 8):
        number = number << 7 | content[index] & 0x7F
        if content[index] < 0x80:
            return number, index + 1
    raise ValueError
