"""What a rough user enters, good and bad."""

NUMBERS = [
    *("0", "1", "0.5", "0.31", "0,9", "2", "3", "7", "40", "1/3", "20%"),
    *("-1", "1e-9", "1e300", "2.5.1", "", "x", "０.７"),
]
NONSENSE = ["", "x", "<b>1</b>", "1e999", "?", "5 5 5", "1,,\n,"]
STUDENTS = ["s1", "s1\tAnn\ns2\t<b>Bo</b>", "s1\ns1", "id,E1,M1\ns1,0.5,x\ns9,1,1", "学号\tE1\ns2\t1/2"]


def _rows(rng, cell, width):
    """Of two groups, with some blanks."""
    rows = (
        [cell(n % 2) if rng.random() < 0.9 else "?" for _ in range(width)] for n in range(rng.randint(2, 14))
    )
    return "\n".join(",".join(map(str, row)) for row in rows)


def small_data(rng, model):
    """Text for the Type box."""
    if rng.random() < 0.15:
        return rng.choice(NONSENSE)
    groups, length, other_way = (
        [n % 2 for n in range(rng.randint(1, 12))],
        rng.randint(1, 8),
        rng.random() < 0.5,
    )
    if model == "points":
        return _rows(rng, lambda group: round(rng.gauss(5 * group, 1), length % 3), 2 + other_way)
    if model == "answers" and other_way:
        return _rows(rng, lambda group: rng.randint(1, 3) + 2 * group, rng.randint(1, 4))
    if model == "answers":
        return _rows(rng, lambda group: int(rng.random() < 0.2 + 0.6 * group), length)
    if model == "gaussians":
        scale = rng.choice([1, 1, 1e-6, 1e7])
        return " ".join(f"{scale * rng.gauss(5 * group, 1):.2g}" for group in groups)
    if model == "counts":
        return " ".join(f"{rng.randint(0, 3 + 20 * g)}" + f"/{rng.randint(1, 9)}" * other_way for g in groups)
    if other_way:
        return " ".join(f"{rng.randint(0, length)}/{length + group}" for group in groups)
    return " ".join("".join(rng.choices("HT", [1, 0.2 + 4 * group], k=length)) for group in groups)
