"""From a path to bytes, and from bytes to blocks of lines."""

import io
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from mlstudio.core.base.cancel import Cancelled, checkpoint
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.foreign import refusal
from mlstudio.core.files.limits import MAX_BYTES, MAX_LINE, check_bytes, check_shape
from mlstudio.core.files.reading import ENCODINGS

BLOCK = 1 << 18  # characters: little enough that no call on them keeps the window waiting
_CANDIDATES = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252"]
_FOREIGN_WORD = re.compile(rb"[\x80-\xff][0-\xff]*")  # whole, so that no character is cut in two


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name before any complaint about it."""
    try:
        yield
    except StudioError as error:
        message = _("Cannot open “{name}”. {reason}", name=name, reason=str(error))
        error.args = (" ".join(message.split()),)
        raise


@contextmanager
def damage_reported() -> Iterator[None]:
    """Round a library's reader, which meets a damaged file with errors of every kind."""
    try:
        yield
    except (StudioError, Cancelled, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException:  # the panic of a library written in Rust is no `Exception`
        raise StudioError(_("It is damaged, or it holds no table.")) from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise StudioError(_("It is a folder or a device, not a file."))
        check_bytes(found.st_size, limit)
        return path.read_bytes()
    except FileNotFoundError:
        raise StudioError(_("There is no such file.")) from None
    except PermissionError:
        raise StudioError(_("You may not read it, or another program has locked it.")) from None
    except OSError as error:
        raise StudioError(_("The system says: {reason}.", reason=error.strerror)) from None


def encoding_of(raw: bytes) -> str:
    import chardet

    # Among a table's digits a few Chinese words would go unnoticed, so chardet sees them alone.
    # Only UTF-16 and binary files have zero bytes, and those it must see as they are.
    found = islice(_FOREIGN_WORD.finditer(b"" if raw.isascii() else raw), 5000)
    words = dict.fromkeys(match[0] for match in found)
    sample = raw if b"\0" in raw[:1000].rstrip(b"\0") else b" ".join(words)
    name = chardet.detect(sample, compat_names=False, include_encodings=_CANDIDATES)["encoding"]
    if name is None:
        raise refusal(_("a binary file, not text"))
    return "cp950" if name.startswith("big5") else name  # the Big5 that Windows writes


class DecodedText:
    """A file's text, decoded as it is asked for, once. Every line ends with one line feed."""

    def __init__(self, raw: bytes, encoding: str) -> None:
        self.bytes, self._encoding = io.BytesIO(raw), encoding
        try:
            self._stream = io.TextIOWrapper(self.bytes, encoding)
        except (LookupError, ValueError):
            raise StudioError(_("There is no encoding “{name}”.", name=encoding)) from None
        self.only_ascii, self._lines = True, 0  # so far
        self.start = self._read()  # the first block, which tells the format

    def blocks(self) -> Iterator[str]:
        return chain([self.start], iter(self._read, ""))

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self.blocks()))

    def _read(self) -> str:
        checkpoint()
        try:
            block, rest = self._stream.read(BLOCK), self._stream.readline(MAX_LINE)
        except UnicodeError:
            text = N_("It is not all {name} text. Choose another encoding.")
            raise StudioError(_(text, name=ENCODINGS.get(self._encoding, self._encoding))) from None
        if len(rest) == MAX_LINE:
            raise StudioError(_("A line is longer than {limit:,} characters.", limit=MAX_LINE))
        block += rest
        if block and not block.endswith("\n"):
            block += "\n"
        # Byte-order marks, padding and the old end-of-file mark are never content.
        for sign in "\ufeff\0\x1a":
            block = block.replace(sign, "")
        self.only_ascii &= block.isascii()
        self._lines += block.count("\n")
        check_shape(self._lines // 3, 0)  # blank lines and comments take time too
        return block
