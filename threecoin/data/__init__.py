"""Typed text, files, simulation and examples, turned into observations."""
