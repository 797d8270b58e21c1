"""Limits on files, which the page must know before it loads the readers."""

import io
import zipfile
from contextlib import suppress

MB = 1_000_000
MAX_FILE_MB = 50
MAX_UNPACKED_MB = 250
ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how workbooks begin

# What a file keeps once it has been read: its bytes, its table and its data.
ROOM_PER_BYTE, _ROOM_PER_ROW = 5, 110
_XML_PER_BYTE = 8  # a workbook, unpacked, is at least so many times as long as the same table as text


def room_for(content: bytes | str) -> int:
    """About how many bytes a file will take up once it has been read, without reading it."""
    if isinstance(content, str):
        return ROOM_PER_BYTE * len(content) + _ROOM_PER_ROW * content.count("\n")
    if content.startswith(ZIP):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):  # the reader says what is wrong
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            return ROOM_PER_BYTE * min(unpacked, MAX_UNPACKED_MB * MB) // _XML_PER_BYTE
    return ROOM_PER_BYTE * len(content) + _ROOM_PER_ROW * content.count(b"\n")
