"""A finding as words, a picture, tables and files, for any family."""
