"""Limits on files, which the page must know before it loads the readers."""

MB = 1_000_000
MAX_FILE_MB = 50
MAX_UNPACKED_MB = 250
