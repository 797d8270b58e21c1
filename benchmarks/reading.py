"""The file readers beside `pandas.read_csv(dtype=str)`, on the same bytes, for every layout; and refusals."""

import base64
import io
import json
import sys
import tracemalloc
import warnings
import zlib
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

import threecoin as tc
from benchmarks.timing import heading, seconds
from threecoin.scenes.scene_files import open_scene

TARGET = 3


def layouts(rows):
    """Name, reader, separator and columns of each sample file."""
    random = np.random.default_rng(0)
    heads, bits = random.integers(0, 11, rows), random.integers(0, 2, (10, rows))
    names = np.char.add("s", np.arange(rows).astype(str))
    heights = random.normal(170, 9, rows)
    sequences = random.choice([b"H", b"T"], (rows, 24)).view("S24")[:, 0].astype(str)
    chinese = random.choice(["正", "反"], (rows, 16)).view("U16")[:, 0]
    marks = np.where(bits[0], "合格", "不合格")
    gaps = np.where(random.random(rows) < 0.01, "", heads.astype(str))
    tosses, values = tc.read_tosses, tc.read_values
    yield "a column of outcomes", tosses, ",", {"result": bits[0]}
    yield "IDs and outcomes in Chinese", tosses, ",", {"学号": np.arange(rows), "结果": marks}
    yield "a column of sequences", tosses, ",", {"sequence": sequences}
    yield "sequences in Chinese", tosses, ",", {"序列": chinese}
    yield "a column per toss", tosses, ",", {f"q{i}": column for i, column in enumerate(bits)}
    yield "a row per toss, in groups", tosses, ",", {"batch": names[np.arange(rows) // 10], "result": bits[0]}
    yield "labels, heads and tosses", tosses, ",", {"trial": names, "heads": heads, "tosses": 10}
    yield "heads, tails and frequencies", tosses, ",", {"heads": heads, "tails": 10 - heads, "count": 3}
    yield "heads and tosses, with gaps", tosses, ",", {"heads": gaps, "tosses": 10}
    yield "values to one decimal", values, ",", {"x": heights.round(1)}
    yield "IDs and values that all differ", values, ",", {"id": names, "height": heights}
    yield "values with a decimal comma", values, ";", {"Größe": heights.round(5)}


def refusals():
    heading("Refusing too many rows")
    rows = base64.b64encode(zlib.compress(b'{"heads":[' + b"1," * 120_000_000 + b"1]}", 1)).decode()
    scene = json.dumps({"format": "threecoin-scene", "rows": rows}).encode()
    for name, read, content in (
        ("46 MB of typed tosses", tc.parse_tosses, "1,0," * 11_500_000),
        ("6 million typed answers", tc.parse_responses, ("10" * 50 + "\n") * 60_000),
        ("a scene file that unpacks to 240 MB", open_scene, scene),
    ):

        def refuse(read=read, content=content):
            with suppress(tc.InputError):
                read(content)

        tracemalloc.start()
        took, peak = seconds(refuse), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{name:<36} {took * 1e3:>5,.0f} ms  {peak / 1e6:>5,.0f} MB beside the input", flush=True)


def main(sizes=(100_000, 1_000_000)):
    for rows in sizes:
        heading(f"Reading {rows:,} rows")
        for name, read, separator, columns in layouts(rows):
            decimal = "," if separator == ";" else "."
            raw = pd.DataFrame(columns).to_csv(index=False, sep=separator, decimal=decimal).encode()
            with warnings.catch_warnings(action="ignore"):
                ours = seconds(partial(read, raw))
            theirs = seconds(lambda raw=raw, sep=separator: pd.read_csv(io.BytesIO(raw), sep=sep, dtype=str))
            print(
                f"{name:<34} {ours * 1e3:>7,.0f} ms  against {theirs * 1e3:>6,.0f} ms  "
                f"{ours / theirs:.2f}× as long{'' if ours <= TARGET * theirs else ', MISSED'}",
                flush=True,
            )
    refusals()


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or (100_000, 1_000_000))
