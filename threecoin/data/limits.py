"""Limits on files, which the page must know before it loads the readers."""

import io
import zipfile
from contextlib import suppress

MB = 1_000_000
MAX_FILE_MB = 50
MAX_UNPACKED_MB = 250
ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how workbooks begin

# Peak memory for each byte of a file, rounded up from what benchmarks/reading.py measures.
_ROOM_PER_BYTE, _ROOM_PER_UNPACKED_BYTE = 12, 3


def room_to_read(content: bytes | str) -> int:
    """About the most bytes that reading a file will take, judged from its size alone."""
    if isinstance(content, bytes) and content.startswith(ZIP):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):  # the reader says what is wrong
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            return _ROOM_PER_UNPACKED_BYTE * min(unpacked, MAX_UNPACKED_MB * MB)
    return _ROOM_PER_BYTE * len(content)
