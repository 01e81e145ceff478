"""From a path to bytes, and from bytes to blocks of lines."""

import codecs
import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mlstudio.core.cancel import checkpoint
from mlstudio.core.files.limits import MAX_BYTES, MAX_LINE, check_bytes, check_shape
from mlstudio.core.i18n import _
from mlstudio.core.notes import StudioError

BLOCK = 1 << 18  # characters: little enough that no call on them keeps the window waiting
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]
_NARROW = ["gb18030", "big5", "cp1252"]


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name before any complaint about it."""
    try:
        yield
    except StudioError as error:
        message = _("Cannot open “{name}”. {reason}", name=name, reason=str(error))
        raise StudioError(" ".join(message.split())) from None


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
    """UTF-8 proves itself by being valid. Anything else takes a guess."""
    wide = raw.count(0, 0, 1000) > len(raw[:1000]) / 8 or raw.startswith((b"\xff\xfe", b"\xfe\xff"))
    start = 0 if wide else _first_fault(raw)
    if start is None or raw.startswith(codecs.BOM_UTF8):
        return "utf-8"
    from charset_normalizer import from_bytes

    sample = raw[start : start + BLOCK]
    if not wide and len(sample) == BLOCK:
        sample = sample.rstrip(bytes(range(0x30, 0x100)))  # never half a character
    # The threshold is for prose, beside which any small table looks like noise.
    best = from_bytes(sample, cp_isolation=_WIDE if wide else _NARROW, threshold=1.0).best()
    if best is None:
        raise StudioError(_("It is not text in a known encoding. If it is a table, choose one."))
    return codecs.lookup(best.encoding).name


def _first_fault(raw: bytes) -> int | None:
    """The start of the line with the first byte that is not UTF-8."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    for start in range(0, len(raw), BLOCK):
        try:
            decoder.decode(raw[start : start + BLOCK], final=start + BLOCK >= len(raw))
        except UnicodeDecodeError as error:
            fault = start + error.start
            return max(raw.rfind(end, max(0, fault - BLOCK), fault) for end in b"\r\n") + 1
    return None


class Text:
    """A file's text, decoded as it is asked for. Every line ends with one line feed."""

    def __init__(self, raw: bytes, encoding: str) -> None:
        self._bytes, self._encoding, self.size = io.BytesIO(raw), encoding, len(raw)
        try:
            self._stream = io.TextIOWrapper(self._bytes, encoding)
        except (LookupError, ValueError):
            raise StudioError(_("There is no encoding “{name}”.", name=encoding)) from None
        self.line = 1  # the number of the next line to be handed out
        self._ahead = ""

    @property
    def done(self) -> int:
        return self._bytes.tell()

    def peek(self) -> str:
        """The lines that `take` will hand out next; none at the end of the file."""
        self._ahead = self._ahead or self._read(BLOCK)
        return self._ahead

    def take(self, size: int = 0) -> str:
        """The next block of whole lines, of at least `size` characters if there are that many."""
        block, self._ahead = self.peek(), ""
        if len(block) < size:
            block += self._read(size - len(block))
        self.line += block.count("\n")
        check_shape(self.line // 3, 0)  # blank lines and comments take time too
        return block

    def put_back(self, lines: str) -> None:
        self._ahead = lines + self._ahead
        self.line -= lines.count("\n")

    def _read(self, size: int) -> str:
        checkpoint()
        try:
            block, rest = self._stream.read(size), self._stream.readline(MAX_LINE)
        except UnicodeError:
            raise StudioError(
                _("It is not all {name} text. Choose another encoding.", name=self._encoding)
            ) from None
        if len(rest) == MAX_LINE:
            raise StudioError(_("A line is longer than {limit:,} characters.", limit=MAX_LINE))
        block += rest
        if block and not block.endswith("\n"):
            block += "\n"
        # Byte-order marks, padding and the old end-of-file mark are never content.
        for sign in "\ufeff\0\x1a":
            if sign in block:
                block = block.replace(sign, "")
        return block
