"""Choosing starts, running many of them, and telling their ends apart."""
