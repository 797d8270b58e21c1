"""What the player asks for: a run's frames, and the glimpses that follow a drag. Nothing here changes."""

from collections.abc import Callable
from typing import Any

from threecoin.model.engine.runs import Run, glimpse_of
from threecoin.model.engine.stopping import Stop
from threecoin.model.errors import InputError
from threecoin.report.markup import note
from threecoin.ui.notices import notice
from threecoin.ui.sidebar import start_panel
from threecoin.ui.stage import Staged
from threecoin.ui.state import memory, results
from threecoin.ui.state.visit import Visit
from threecoin.ui.tabs import current_tab

Reply = dict[str, Any]


def _on_the_run(answer: Callable[[Visit, Staged, Run, Reply], Reply]) -> Callable[[Visit, Reply], Reply]:
    """Answer from the scene's run or, until there is one, with a notice."""

    def reply(visit: Visit, asked: Reply) -> Reply:
        if (staged := current_tab(visit).staged) is None:
            return {}
        key = {"key": staged.key(visit)}
        try:
            job = results.run_job(visit)
            busy = job.busy
            if job.result is None:
                said = notice(visit, job)
                return key | {"notice": staged.meanwhile(visit, said) if busy else said, "busy": busy}
            return key | answer(visit, staged, job.result, asked)
        except InputError as refusal:
            return key | {"notice": note(refusal.message(visit.say), "error")}
        except Exception as fault:
            visit.host.report_fault(fault)
            return key | {"notice": note(visit.say("error.page_failed"), "error")}

    return reply


@_on_the_run
def _reel(visit: Visit, staged: Staged, run: Run, asked: Reply) -> Reply:
    show = staged.show(visit, run)
    return show.reel(int(asked["iteration"])) | {"more": True, "seen": show.version}


@_on_the_run
def _frames(visit: Visit, staged: Staged, run: Run, asked: Reply) -> Reply:
    show = staged.show(visit, run)
    return {"frames": show.frames(show.nearby(int(asked["iteration"])))}


@_on_the_run
def _more(visit: Visit, staged: Staged, run: Run, asked: Reply) -> Reply:
    return staged.more(visit, run, asked.get("seen"))


def _glimpse(visit: Visit, asked: Reply) -> Reply:
    try:
        visit.setup = start_panel.edited(visit, asked["edit"])
    except InputError:
        return {}
    reply, staged = {"controls": start_panel.controls(visit)}, current_tab(visit).staged
    if staged is None or staged.remote or not asked["staged"]:
        return reply
    try:
        run = glimpse_of(*visit.setup.problem())
    except InputError:  # said in full when the drag ends there
        return reply
    return reply | staged.glimpse(visit, run, run.stop == Stop.ITERATION_LIMIT, int(asked.get("last", 1)))


QUESTIONS: dict[str, Callable[[Visit, Reply], Reply]] = {
    "reel": _reel,
    "frames": _frames,
    "more": _more,
    "glimpse": _glimpse,
    "own": lambda visit, asked: {"file": memory.own_file(visit, asked["name"])},
}
