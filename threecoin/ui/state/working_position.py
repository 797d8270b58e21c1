"""Where the working stands within an iteration, and what Step and Back do there.

The scene's line is a row in the E-step, a parameter in the M-step, and a line in the derivation.
"""

from hashlib import sha256

from threecoin.model.engine.stopping import Stop
from threecoin.report.stage.rows import is_shown_whole
from threecoin.report.working.derivation import COMMON_LINES, LINES_EACH
from threecoin.report.working.sheet import PAGE
from threecoin.report.working.sums import updated
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit

VIEWS = ("e-step", "m-step", "derivation")


def _count(visit: Visit, view: str) -> int:
    if view == "e-step":
        return len(visit.dataset.data)
    parameters = len(updated(visit.story()))
    return parameters if view == "m-step" else COMMON_LINES + LINES_EACH * parameters


def current(visit: Visit) -> int:
    return min(visit.scene.line, _count(visit, visit.scene.view) - 1)


def page(visit: Visit) -> int:
    """Of the rows, counted from 1."""
    if visit.scene.view == "e-step":
        return current(visit) // PAGE + 1
    return max(visit.choices.working_page, 1)


def turn_to(visit: Visit, page: int) -> None:
    visit.choices.working_page = page = min(max(page, 1), -(-len(visit.dataset.data) // PAGE))
    if visit.scene.view == "e-step":
        visit.look(line=(page - 1) * PAGE)


def _rows(visit: Visit) -> range:
    """Those on show, which are all that Step goes through."""
    n = len(visit.dataset.data)
    first = min(page(visit) - 1, (n - 1) // PAGE) * PAGE
    return range(n) if is_shown_whole(n, PAGE) else range(first, min(first + PAGE, n))


def is_trying(visit: Visit) -> bool:
    return visit.scene.trying and visit.scene.view.endswith("step")


def question(visit: Visit) -> str:
    """Differs whenever the answer on this line could."""
    scene, component = visit.scene, visit.choices.working_component
    run = visit.edition, scene.run_identity
    return sha256(repr((run, scene.iteration, scene.view, current(visit), component)).encode()).hexdigest()[
        :12
    ]


def move(visit: Visit, by: int) -> None:
    """Through the E-step's rows, the M-step's results, and on to the next iteration."""
    run, scene, choices = results.run_job(visit).result, visit.scene, visit.choices
    if run is None or scene.view not in VIEWS:
        return
    collapsed = run.stop == Stop.COLLAPSED and scene.iteration >= run.iterations
    if by > 0 and is_trying(visit) and choices.shown_question != question(visit) and not collapsed:
        choices.shown_question = question(visit)
        return
    rows, line = _rows(visit), current(visit) + by
    if not collapsed and line in (rows if scene.view == "e-step" else range(_count(visit, scene.view))):
        visit.look(line=line)
    elif scene.view != "derivation":
        half = 2 * scene.iteration + (scene.view == "m-step" and not collapsed) + by
        if 0 <= half <= 2 * run.iterations + (run.stop != Stop.COLLAPSED):
            choices.working_page, view = page(visit), VIEWS[half % 2]
            within = rows if view == "e-step" else range(_count(visit, view))
            visit.look(iteration=half // 2, view=view, line=within[0 if by > 0 else -1])


def reset(visit: Visit) -> None:
    """To the first line of all."""
    visit.choices.working_page = 1
    visit.look(iteration=0, line=0, view="e-step" if visit.scene.view == "m-step" else visit.scene.view)
