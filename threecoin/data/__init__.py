"""Typed text and files, as observations."""
