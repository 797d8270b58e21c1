"""What Starting points claims, set against runs that are made one by one."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

import threecoin as tc
from tests.model.small_data import every_model, small_family, up_to_four
from tests.report.told import told
from threecoin.model.engine.batches import climb
from threecoin.model.engine.runs import run_from
from threecoin.model.starts import overview as overview_module
from threecoin.model.starts.overview import overviews
from threecoin.model.starts.profile import has_profile, profile
from threecoin.model.starts.seeding import random_starts, start_by, usual_start
from threecoin.report import solutions
from threecoin.report.stage.plane import Plane, Surroundings
from threecoin.report.stories.choose import tell
from threecoin.scenes.sources import Dataset
from threecoin.text import Words

STORY_NAMES = {
    "tosses": "coins",
    "values": "gaussians",
    "counts": "counts",
    "responses": "answers",
    "ratings": "answers",
    "points": "points",
    "points_with_blanks": "points",
}


def checked(family, start):
    return next(overview for overview in overviews(family, start, (0, 1)) if overview.checked)


def surveyed(query):
    story, run = told(query)
    return story, checked(run.family, run.theta[..., 0])


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("example=two-maxima", "4 in 10 random initial values end at a lower local maximum. Try 6 sets"),
        ("example=saddle", "hardly matter"),
        ("example=saxony", "hardly matter"),
        ("example=book", "the initial values decide the answer"),
        ("text=5/10 5/10 4/10 6/10", "end up fitting equally well"),
        ("example=two-maxima&start=0,0.1,0.6", "with those 0% of its points reach the best fit"),
        ("example=exercise-9-3", "and 99% of its points reach the best fit"),
        ("example=collapse", "none of the initial values that were tried leads to a solution"),
        ("example=book&hard=1", "end up fitting equally well"),
        ("example=five-rounds&hard=1", "With hard EM"),
    ],
)
def test_the_headline_and_the_advice(query, words):
    assert words in " ".join(solutions.answer(*surveyed(query))[:2])


@pytest.mark.parametrize("example", ["exercise-9-3", "two-maxima", "lesser-maximum"])
def test_the_advice_holds_for_the_starts_that_the_button_draws(example):
    story, overview = surveyed(f"example={example}")
    random = np.random.default_rng(1)
    pressed = np.stack([start_by("random", story.family, random) for _ in range(300)], axis=-1)
    best = tc.fit(story.family.data, components=story.family.components).log_likelihood[-1]
    success = (np.abs(climb(story.family, pressed, 300).log_likelihood - best) < 1e-3).mean()
    assert overview.survey.success == approx(success, abs=0.1)
    assert (1 - success) ** solutions.starts_needed(overview.survey.success, overview.random) <= 0.01


def test_a_few_lucky_starts_do_not_show_that_one_will_do():
    assert [solutions.starts_needed(1, tried) for tried in (12, 400)] == [3, 1]


@pytest.mark.parametrize("query", ["start=0,0.1,0.6", "start=1,0.1,0.6", "start=1,0.1,0.6&hold=pi"])
def test_an_unused_coin_does_not_pass_for_enough(query):
    cards = solutions.cards(*surveyed(f"example=two-maxima&{query}"))
    assert ("An unused coin", "100%") in [(card.name, card.of_plane) for card in cards]


def test_the_plane_lists_its_ends_that_no_random_start_reaches():
    story, overview = surveyed("example=faithful")
    lower = (overview.cells.ends.log_likelihood < -1131).mean()
    best, *others = solutions.cards(story, overview)
    assert lower > 0.01
    assert (best.of_plane, others[0].of_random) == (f"{1 - lower:.0%}", "0%")


def test_only_equally_good_ends_are_drawn_as_such():
    story, run = told("example=two-tosses")
    markup = Plane(story, run, Surroundings((0, 1), overview=checked(run.family, run.theta[..., 0]))).markup(
        ""
    )
    dots = markup.split('class="tc-ridge" d="')[1].split('"')[0].replace("h0", " ").replace("M", " ")
    p, down = np.array(dots.split(), dtype=float).reshape(-1, 2).T / 1000
    # Two tosses tell the mean ½ and the variance ⅛ of the chance, so (p − ½)(q − ½) = −⅛.
    assert (p - 0.5) * (0.5 - down) == approx(-1 / 8, abs=0.003)


@every_model
@up_to_four
def test_a_run_ends_under_the_badge_of_its_own_solution(maker, components, monkeypatch):
    for name in ("_WORK_FOR_A_FIRST_LOOK", "_WORK_BETWEEN", "_WORK_FOR_RANDOM_STARTS", "_WORK_FOR_A_SEARCH"):
        monkeypatch.setattr(overview_module, name, 6e6)
    family = small_family(maker, components)
    name = STORY_NAMES[maker.__name__]
    story, overview = (
        tell(Words("en", name), Dataset(family.data), family),
        checked(family, usual_start(family)),
    )
    listed = {overview.survey.solutions[n].log_likelihood: n for n in overview.listed}
    for start in np.moveaxis(random_starts(family, None, 4), -1, 0):
        run = run_from(family, start, 400)
        plane = Plane(story, run, Surroundings((0, 1), overview=overview))
        end = plane.points(run.theta[..., -1])
        over = [b.card.solution for b in plane.badges() if np.abs([b.x, b.y] - end).max() < 0.05]
        level = [n for known, n in listed.items() if abs(known - run.log_likelihood[-1]) < 1e-6]
        assert set(over) <= set(level)
        if level and run.stop == "converged" and not plane.unidentifiable and 0 <= min(end) <= max(end) <= 1:
            assert len(over) == 1


@pytest.mark.parametrize(
    ("query", "exact"),
    [
        ("example=book", True),
        ("example=death-notices", True),
        ("example=exercise-9-3&hold=variances", True),
        ("example=exercise-9-3", False),
        ("example=quiz", False),
        ("example=faithful", False),
        ("example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8", False),
        ("example=book&hard=1", False),
    ],
)
def test_the_log_likelihood_is_painted_only_where_it_is_the_profile(query, exact):
    assert has_profile(told(query)[1].family) == exact


def test_the_profile_is_flat_wherever_the_book_has_an_answer():
    _, run = told("example=book")
    p, q = np.meshgrid(*[run.family.location_grid()] * 2)
    unidentifiable = (np.minimum(p, q) <= 0.6) & (np.maximum(p, q) >= 0.6)
    painted = profile(run.family, run.theta[..., 0], (0, 1))
    assert painted[unidentifiable] == approx(-6.730117, abs=1e-6)
    assert (painted[~unidentifiable] < -6.731).all()


def test_the_profile_is_the_maximum_over_the_weight():
    _, run = told("example=two-maxima")
    heads, painted = np.array([0, 1, 5, 5, 5, 9, 10, 10]), profile(run.family, run.theta[..., 0], (0, 1))
    for p, q in np.random.default_rng(0).integers(1, 100, (10, 2)):
        b, c = ((chance / 100) ** heads * (1 - chance / 100) ** (10 - heads) for chance in (p, q))
        loss = lambda pi: -np.log(pi * b + (1 - pi) * c).sum()  # noqa: B023, E731
        found = minimize_scalar(loss, bounds=(0, 1), method="bounded", options={"xatol": 1e-10})
        assert painted[q, p] == approx(-found.fun, abs=1e-5)
