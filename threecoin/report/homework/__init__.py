"""Homework as sheets, keys, marks and spreadsheets."""
