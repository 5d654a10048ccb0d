"""Opening users' files, gzipped or not, within the limits that all formats share."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from wekabridge.errors import DataError, SettingError

GIB = 1 << 30
MAX_BYTES = 16 * GIB
MAX_WHOLE_BYTES = GIB  # For formats that can only be parsed all at once.
MAX_LINE_CHARACTERS = 1 << 26
MAX_COLUMNS = 1_000_000
MAX_CELLS = 2_000_000_000
# Real tables shrink up to about 50 times. A small file may shrink as much as it likes.
MAX_COMPRESSION = 250
ANY_COMPRESSION_BYTES = GIB // 4
# A file that shrinks more than real tables do is measured before it is parsed, which would take far more memory.
SUSPECT_COMPRESSION, SUSPECT_BYTES = 50, 1 << 22
MAX_BAG_DEPTH = 16


def check_size(path: Path, unpacked: int, packed: int) -> None:
    """Refuse a file of which `packed` bytes have turned into `unpacked`, if that is past a limit."""
    if unpacked > MAX_BYTES:
        raise DataError(f"{path} holds more than {MAX_BYTES // GIB} GiB, the limit for one file. Split it.")
    if unpacked > max(ANY_COMPRESSION_BYTES, MAX_COMPRESSION * packed):
        raise DataError(
            f"{path} unpacks to over {MAX_COMPRESSION} times its size, the limit for compressed files. "
            "If it is sound, save it uncompressed."
        )


def check_width(path: Path, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise DataError(f"{path} has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


def check_cells(path: Path, n_cells: int) -> None:
    """Refuse a binary file by the number of cells that it declares, before any is unpacked."""
    if n_cells > MAX_CELLS:
        raise DataError(f"{path} declares {n_cells:,} cells, and the limit is {MAX_CELLS:,}.")


def check_depth(depth: int) -> None:
    if depth > MAX_BAG_DEPTH:
        raise DataError(f"Relational attributes are nested {depth:,} deep, and the limit is {MAX_BAG_DEPTH}.")


def companion(path: Path, suffix: str) -> Path | None:
    """The file beside this one that has the same name and another extension, gzipped or not."""
    plain = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    names = (plain.stem + own + packed for own in (suffix, suffix.upper()) for packed in ("", ".gz"))
    return next(filter(Path.is_file, map(path.with_name, names)), None)


class _Unpacked(gzip.GzipFile):
    def __init__(self, path: Path, packed: BinaryIO, *, measured: bool = False) -> None:
        super().__init__(fileobj=packed)
        self._path, self._packed, self._measured = path, packed, measured

    def read(self, size: int | None = -1) -> bytes:
        wanted = MAX_BYTES + 1 if size is None or size < 0 else size
        content = io.BytesIO()
        # In small steps, so that the limits are met long before the memory is.
        while step := self._checked(super().read, min(1 << 20, wanted - content.tell())):
            content.write(step)
        return content.getvalue()

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1, size)

    def _checked(self, read: Any, size: int) -> bytes:
        try:
            content: bytes = read(size)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError(
                f"{self._path} is damaged or cut short, at about byte {self._packed.tell():,}: {error}."
            ) from None
        check_size(self._path, self.tell(), self._packed.tell())
        if not self._measured and self.tell() > max(SUSPECT_BYTES, SUSPECT_COMPRESSION * self._packed.tell()):
            self._measured = True
            with self._path.open("rb") as packed, _Unpacked(self._path, packed, measured=True) as ahead:
                while ahead.read1(1 << 20):
                    pass
        return content


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """A file's bytes, unpacked if its name ends in .gz."""
    size = path.stat().st_size
    check_size(path, size, size)
    with path.open("rb") as file:
        stream: Any = _Unpacked(path, file) if path.suffix.lower() == ".gz" else file
        yield stream


def whole_content(path: Path) -> bytes:
    """All of a file's bytes, for a format that can't be read in blocks."""
    with open_binary(path) as stream:
        too_large = path.stat().st_size > MAX_WHOLE_BYTES
        if too_large or len(content := stream.read(MAX_WHOLE_BYTES + 1)) > MAX_WHOLE_BYTES:
            raise DataError(f"{path} holds more than 1 GiB, the limit for its format. Use ARFF, or split it.")
    if not content.strip():
        raise DataError(f"{path} is empty.")
    return content


@contextmanager
def open_text(path: Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[TextIO]:
    """A file's text, without a byte order mark and with any line ends as newlines."""
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise SettingError(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    try:
        with open_binary(path) as stream, io.TextIOWrapper(stream, codec, errors) as text:
            yield text
    except UnicodeError:
        raise wrong_encoding(path, _first_undecodable_line(path, codec), encoding) from None


def wrong_encoding(path: Path, line: int, encoding: str) -> DataError:
    return DataError(
        f"{path}, line {line}: the file is not {encoding.upper()}. Save it again as UTF-8, or name the encoding that "
        "it was saved in, with encoding= in Python or --encoding: such as cp1252 (Western European), cp1251 "
        "(Cyrillic), cp949 (Korean), gbk (Chinese), cp932 (Japanese) or utf-16. A wrong one garbles text unnoticed."
    )


def top_lines(path: Path, encoding: str, starting: str) -> Iterator[tuple[int, str]]:
    """The lines, with their numbers, above the first that isn't blank and starts with none of these characters."""
    with open_text(path, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS), ""), start=1):
            if line.strip():
                if line.lstrip()[0] not in starting:
                    return
                check_width(path, number)
                yield number, line


def _first_undecodable_line(path: Path, codec: str) -> int:
    line = 1
    with open_binary(path) as stream:
        try:
            for text in codecs.iterdecode(iter(lambda: stream.read(1 << 20), b""), codec, "replace"):
                before, found, _ = text.partition("\ufffd")
                line += before.count("\n")
                if found:
                    break
        except UnicodeError:  # UTF-16 without its byte order mark fails whatever the error handler.
            pass
    return line


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of any DataError that lacks it."""
    try:
        yield
    except DataError as error:
        if path.name in str(error):
            raise
        joint = ", " if str(error).startswith("line ") else ": "
        raise DataError(f"{path}{joint}{error}") from None
    except RecursionError:
        raise DataError(f"{path} is nested too deeply to be a table.") from None
