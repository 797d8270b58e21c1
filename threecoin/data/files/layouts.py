"""How a table holds its tosses: as counts, a row per toss, sequences, or a column per toss."""

import re
from collections import Counter

from threecoin.data import symbols
from threecoin.data.files.roles import Casting, Roles
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import plain, single_toss, spell_cell

_LAYOUTS = ("heads", "outcome", "sequence", "columns")


def _lengths(cells: list[str]) -> Counter[int]:
    """How many cells hold each number of tosses: 0 for anything else, and 2 for a count such as 5/10."""
    spellings, lengths = Counter(cells), Counter[int]()
    words = symbols.outcome_words(spellings)
    for cell, times in spellings.items():
        spelt = spell_cell(single_toss(cell), words) or ""
        lengths[2 if symbols.FRACTION.fullmatch(cell) else len(spelt)] += times
    return lengths


def _holds_tosses(cells: list[str]) -> bool:
    return 2 * _lengths(cells)[0] < len(cells)


def _sizes(cast: Casting) -> list[str]:
    """Columns such as "n". The Chinese 次数 is as often a frequency, so it is not among them."""
    return [name for name in cast.named("size") if name.isascii()]


def _give_total(cast: Casting) -> None:
    """Find the tosses or the tails that go with a count of heads."""
    roles = cast.roles
    if not roles["tosses"] and not roles["tails"]:
        cast.give("tails", cast.named("tails"))
        cast.give("tosses", cast.named("tosses") or ([] if roles["tails"] else _sizes(cast)))
    if not roles["tosses"] and not roles["tails"]:
        raise cast.question("which_total", column=symbols.shortened(roles["heads"]))


def _give_one_column(cast: Casting, name: str) -> None:
    cells, role = cast.table.samples[name], cast.table.role(name)
    lengths = _lengths(cells)
    if role == "heads" and cast.is_numeric(name) and set(lengths) != {1}:
        raise cast.question("which_total", column=symbols.shortened(name))
    if role == "tails":  # whether 1 under "failed" counts as heads is for the user to say
        raise cast.question()
    if role != "sequence" and 2 * (lengths[0] + lengths[1]) > len(cells):
        cast.give("outcome", [name])
        return
    if all(cell.isdigit() and (cell == "0" or cell[0] != "0") for cell in cells):  # they pass for numbers
        if role != "sequence" and max(lengths) <= 2:
            raise cast.question("which_total", column=symbols.shortened(name))
        if len(set(lengths) - {0}) > 1:
            raise cast.question("zeros_lost", column=symbols.shortened(name))
    cast.give("sequence", [name])


def _numbered_family(cast: Casting, tosses: list[str]) -> list[str]:
    """All the columns named alike, such as q1, q2 and q3, if some of them hold tosses."""
    stems = {name: re.sub(r"\d+|[一二三四五六七八九十]+", "#", plain(name)) for name in cast.free}
    families = {stems[name] for name in tosses if "#" in stems[name]}
    family = [name for name in cast.free if {stems[name]} == families]
    return family if len(family) > 1 else []


def _outcome_columns(cast: Casting) -> list[str]:
    """The columns that clearly hold the tosses themselves, or none."""
    table, samples = cast.table, cast.table.samples
    others = [name for name in cast.candidates() if table.role(name) not in ("count", "size", "trait")]
    named = [name for name in cast.named("outcome", "sequence", "heads") if name in others]
    numeric = {name for name in others if cast.is_numeric(name)}
    tosses = [name for name in others if _holds_tosses(samples[name])]
    if not tosses:  # outcomes in words of the user's own, or cells to be refused
        two_valued = [name for name in others if len(set(samples[name])) <= 2 and name not in numeric]
        tosses = named or two_valued or (others if len(others) == 1 and not numeric else [])

    family = _numbered_family(cast, tosses)
    named = [name for name in named if name in tosses]
    if family:
        return [] if named else family
    if len(named) == 1 and (len(tosses) == 1 or table.role(named[0]) != "heads"):
        return named
    # Apart from a first column of labels, anything with numbers or tosses in it needs explaining.
    rest = set(others) - set(tosses)
    if rest & numeric or any(set(_lengths(samples[name])) != {0} for name in rest - {table.names[0]}):
        return []
    alike = len(tosses) == 1 or all(not table.role(n) and max(_lengths(samples[n])) <= 1 for n in tosses)
    return tosses if alike else []


def _guess_layout(cast: Casting) -> None:
    samples = cast.table.samples
    heads = [
        name for name in cast.named("heads") if cast.is_numeric(name) or not _holds_tosses(samples[name])
    ]
    total_chosen = cast.roles["tosses"] or cast.roles["tails"]
    if heads and (total_chosen or cast.named("tosses", "tails") or _sizes(cast)):
        cast.give("heads", heads)
    elif total_chosen or not (names := _outcome_columns(cast)):
        raise cast.question()
    elif len(names) == 1:
        _give_one_column(cast, names[0])
    else:
        cast.give("columns", names)


def _guess_frequency(cast: Casting) -> None:
    """A column such as "n" is a frequency once the number of tosses is known without it."""
    sizes = [name for name in cast.named("size") if name in cast.candidates() and cast.is_numeric(name)]
    if sizes and not (cast.roles["outcome"] or cast.roles["tosses"]):
        raise cast.question()
    cast.give("count", sizes)


def _guess_group(cast: Casting) -> None:
    """With a row per toss, a column such as "student" whose cells repeat says whose toss it is."""
    table, rows = cast.table, cast.table.used.nonzero()[0]
    labels = cast.named("label")
    others = [name for name in cast.candidates() if table.role(name) != "trait"]
    different = {name: table.column(name).count_different(rows) for name in labels + others}
    repeating = [name for name, count in different.items() if count > 1 and 3 * count <= 2 * len(rows)]
    owners = [name for name in labels if name in repeating]
    row_per_person = any(different[name] == len(rows) for name in labels)
    if len(owners) == 1 and not row_per_person:
        cast.give("group", owners)
        return
    doubtful = owners if row_per_person else repeating + [name for name in labels if different[name] > 1]
    if doubtful:
        raise cast.question("which_group", column=symbols.shortened(doubtful[0]))


def toss_roles(table: Table, chosen: Roles) -> Roles:
    cast = Casting(table, chosen)
    roles = cast.roles
    layouts = [role for role in _LAYOUTS if roles[role]]
    stray_total = roles["tails"] or (roles["tosses"] and not roles["sequence"])
    if len(layouts) > 1 or (layouts and not roles["heads"] and stray_total):
        raise cast.question("two_layouts")
    if not layouts:
        _guess_layout(cast)
    if roles["heads"]:
        _give_total(cast)
    cast.give("count", cast.named("count"))
    if not layouts and roles["count"] is None:
        _guess_frequency(cast)
    if not layouts and roles["outcome"] and roles["group"] is None:
        _guess_group(cast)
    return cast.finish()
