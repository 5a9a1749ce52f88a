"""A user's file as blocks of text, whether it is plain, compressed, a workbook or a DataFrame."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, TypeAlias

import pandas as pd

from genesift.errors import GenesiftError
from genesift.loader.limits import REFERENCE, Limit
from genesift.loader.workbook import XLS_SIGNATURE, read_workbook
from genesift.notes import log

Readable: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | Document"

MAX_FILE_BYTES = 4 * 2**30
MAX_LINE_LENGTH = 2**22
BLOCK_LENGTH = 2**22
# Once a file has used this share of its limit, the rest is measured before any more of it is held in memory.
LOOK_AHEAD_AT = 1 / 8

DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# What a BioGRID download, or a Mac, adds to an archive.
SIDE_FILES = re.compile(r"chemtab|ptmtab|ptmrel|readme|__MACOSX|\.DS_Store|/$", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    """Text that can be read again and again, from whatever holds it.

    `name` is how messages refer to it. `first_line` numbers a part that was cut from a longer file.

    `has_header` is set for tab-separated text that we wrote ourselves, whose layout need not be guessed.
    `column_numbers` is set where the user counts the columns differently, as in a sheet that has empty ones.
    """

    name: str
    open: Callable[[], IO[bytes]]
    path: Path | None = None
    first_line: int = 1
    has_header: bool | None = None
    limit: Limit = REFERENCE
    sheet: str = ""
    column_numbers: tuple[int, ...] = ()

    @classmethod
    def of(cls, source: Readable, limit: Limit = REFERENCE, member: str = "", keep_index: bool = False) -> "Document":
        """The one table of a file. In a workbook, sheets of notes beside it are much smaller."""
        sheets = cls.sheets_of(source, limit, member, keep_index)
        if len(sheets) == 1:
            return sheets[0]
        sizes = [len(sheet.open().read()) for sheet in sheets]
        tables = [sheet for sheet, size in zip(sheets, sizes, strict=True) if size * 4 > max(sizes)]
        if len(tables) > 1:
            names = ", ".join(sheet.sheet for sheet in tables)
            raise tables[0].error(f"the sheets {names} all hold tables. Save the one you want as its own file.")
        others = ", ".join(sheet.sheet for sheet in sheets if sheet is not tables[0])
        log.info("%s: reading the sheet '%s', and not the much smaller %s", tables[0].name, tables[0].sheet, others)
        return tables[0]

    @classmethod
    def sheets_of(
        cls, source: Readable, limit: Limit = REFERENCE, member: str = "", keep_index: bool = False
    ) -> "list[Document]":
        """Each sheet of a workbook, or the one table of anything else.

        `member` picks among the files of an archive, by a part of the name. `keep_index` keeps a DataFrame's
        unnamed index of integers, for a reader that can tell Entrez ids from row numbers.
        """
        if isinstance(source, Document):
            return [replace(source, limit=limit)]
        if isinstance(source, pd.DataFrame):
            return [replace(cls._of_frame(source, keep_index), limit=limit)]
        path = existing_file(source)
        whole = cls(str(source), lambda: path.open("rb"), path, limit=limit)
        if (opener := _opener(path, member)) is not None:
            return [replace(whole, open=opener)]
        return [
            replace(
                whole,
                open=partial(io.BytesIO, sheet.text.encode()),
                sheet=sheet.name,
                column_numbers=sheet.column_numbers,
            )
            for sheet in read_workbook(path)
        ]

    @classmethod
    def _of_frame(cls, frame: pd.DataFrame, keep_index: bool) -> "Document":
        index = frame.index
        is_numbered = index.name is None and pd.api.types.is_integer_dtype(index)
        with_index = not is_numbered or (keep_index and not index.equals(pd.RangeIndex(len(index))))
        with_header = not isinstance(frame.columns, pd.RangeIndex)
        if isinstance(frame.columns, pd.MultiIndex):
            frame = frame.set_axis([" ".join(map(str, levels)).strip() for levels in frame.columns], axis=1)
        document = cls.of_text("DataFrame", frame.to_csv(sep="\t", index=with_index, header=with_header))
        numbers = range(1 - index.nlevels * with_index, frame.shape[1] + 1)
        return replace(document, has_header=with_header, column_numbers=tuple(numbers))

    @classmethod
    def of_text(cls, name: str, text: str, first_line: int = 1) -> "Document":
        return cls(name, partial(io.BytesIO, text.encode()), first_line=first_line)

    def error(self, cause: str, line: Hashable = None) -> GenesiftError:
        """`line` is its number, which is also the label of a row in a table."""
        return GenesiftError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    @cached_property
    def sha256(self) -> str:
        if self.path is None:
            return hashlib.sha256(self.open().read()).hexdigest()
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def head(self) -> list[str]:
        """The first lines, from which a format is recognised."""
        lines = next(self.blocks(2**17), (1, ""))[1].split("\n")
        if not any(line.strip() for line in lines):
            raise self.error("the file is empty.")
        if lines[0].lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
            raise self.error("this is a web page, not data. Download the file again.", 1)
        return lines

    def lines(self) -> Iterator[tuple[int, str]]:
        for first, block in self.blocks():
            yield from enumerate(block.removesuffix("\n").split("\n"), first)

    def blocks(self, length: int = BLOCK_LENGTH) -> Iterator[tuple[int, str]]:
        """Whole lines, a few megabytes at a time, each block with the number of its first line."""
        line, total, measured = self.first_line, 0, False
        try:
            with io.TextIOWrapper(self.open(), encoding="utf-8-sig") as text:
                while block := text.read(length):
                    rest = text.readline(MAX_LINE_LENGTH)
                    block, total = block + rest, total + len(block) + len(rest)
                    self._check_text(block, line, endless=len(rest) == MAX_LINE_LENGTH)
                    following = line + block.count("\n")
                    if not measured and self.limit.passed_by(total / LOOK_AHEAD_AT, following / LOOK_AHEAD_AT):
                        self._check_size()
                        measured = True
                    yield line, block
                    line = following
        except UnicodeDecodeError as error:
            raise self.error("this is not UTF-8 text. Save it as 'CSV UTF-8' or as xlsx.") from error
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError) as error:
            raise self.error(
                f"the file is truncated or damaged at or after this line ({error}). Get it again.", line
            ) from error

    def _check_text(self, block: str, line: int, endless: bool) -> None:
        if "\0" in block:
            cause = "this is not UTF-8 text: it has zero bytes. Save it as 'CSV UTF-8' or as xlsx."
            raise self.error(cause, line + block.count("\n", 0, block.index("\0")))
        if endless:
            cause = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters."
            raise self.error(cause, line + block.count("\n"))

    def _check_size(self) -> None:
        size = lines = 0
        with self.open() as file:
            while block := file.read(BLOCK_LENGTH):
                size, lines = size + len(block), lines + (block.count(b"\n") or block.count(b"\r"))
                if cause := self.limit.passed_by(size, lines):
                    raise self.error(cause)


def existing_file(source: "str | os.PathLike[str]") -> Path:
    path = Path(source).expanduser()
    if not path.is_file():
        problem = "this is a folder; name a file in it" if path.is_dir() else "there is no such file"
        raise GenesiftError(f"{source}: {problem}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GenesiftError(f"{source}: the file is larger than the limit of {MAX_FILE_BYTES // 2**30} GB.")
    return path


def starts_with(path: Path, signature: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def _opener(path: Path, member: str) -> Callable[[], IO[bytes]] | None:
    """How to get at a file's text, or None for a workbook."""
    for signature, decompress in DECOMPRESSORS.items():
        if starts_with(path, signature):
            return partial(decompress, path)
    if starts_with(path, b"PK\x03\x04"):
        return _archive_opener(path, member)
    return None if starts_with(path, XLS_SIGNATURE) else lambda: path.open("rb")


def _archive_opener(path: Path, member: str) -> Callable[[], IO[bytes]] | None:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise GenesiftError(f"{path}: the archive is truncated or damaged. Get it again.") from error
    if "xl/workbook.xml" in names:
        return None
    if {"xl/workbook.bin", "content.xml"} & set(names):
        raise GenesiftError(f"{path}: this is an xlsb or ods workbook. Save it as xlsx.")
    names = [name for name in names if not SIDE_FILES.search(name)]
    names = [name for name in names if member.lower() in name.lower()] or names
    if len(names) != 1:
        raise GenesiftError(
            f"{path}: the archive holds {len(names)} data files ({', '.join(names[:3])}). "
            "Unpack it. `load` can also choose a species' file, with ‹species›."
        )

    def open_member() -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:
            return archive.open(names[0])

    return open_member
