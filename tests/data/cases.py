"""Inputs as people type and save them, each with its right reading."""

import json
from pathlib import Path

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "expected.json").read_text("utf-8"))
