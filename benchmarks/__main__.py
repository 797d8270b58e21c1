"""`python -m benchmarks [part ...]` runs the named parts, or all but `steps`, which `page` includes."""

import sys

from benchmarks import classwork, engine, families, finding, hall, maps, page, reading, rivals, site, uploads

PARTS = {
    "engine": engine.main,
    "starts": engine.many_starts,
    "maps": maps.main,
    "rivals": rivals.main,
    "families": families.main,
    "reading": reading.main,
    "page": page.main,
    "site": site.main,
    "hall": hall.main,
    "classwork": classwork.main,
    "uploads": uploads.main,
    "finding": finding.main,
}

for name in sys.argv[1:] or PARTS:
    (PARTS | {"steps": page.steps_only})[name]()
