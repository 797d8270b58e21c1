"""Reset, Back, Step, Play, Run and the scrubber. They move the scene's iteration along a finished run."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from threecoin.model.engine.runs import Run, landmarks
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import remote

_PLAY_FRAMES = 70
_PLAY_MILLISECONDS = 8_000


def controls(visit: Visit, run: Run, move: Callable[[int], None] | None = None) -> int:
    """Draw the controls and return the iteration to show. `move(±1)` may replace Step and Back."""
    say, last, iteration = visit.say, run.iterations, visit.scene.iteration
    frames = landmarks(last, _PLAY_FRAMES)
    visit.playing &= iteration < last

    def seek(to: int) -> None:
        visit.playing = False
        visit.look(iteration=min(max(int(to), 0), last))

    def shift(by: int) -> None:
        seek(visit.scene.iteration + by)

    def play_or_pause() -> None:
        if not visit.playing and visit.scene.iteration == last:
            seek(0)
        visit.playing = not visit.playing

    def tick(shown: int) -> None:
        if visit.playing and shown == visit.scene.iteration < last:
            visit.look(iteration=int(frames[frames > shown][0]))

    actions: dict[str, Callable[[], None]] = {
        "reset": partial(seek, 0),
        "back": partial(move or shift, -1),
        "step": partial(move or shift, 1),
        "play": play_or_pause,
        "run": partial(seek, last),
    }
    # The length of the run would give a lesson's answer away.
    position = "player.position_only" if visit.scene.is_predicting else "player.position"
    player = {
        "iteration": iteration,
        "last": last,
        "name": say("column.iteration"),
        "position": say(position, i=iteration, last=last),
        "widest": say(position, i=last, last=last),
        "delay": visit.playing * min(max(_PLAY_MILLISECONDS // len(frames), 100), 700),
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for key, action in actions.items():
            label = say("player.pause" if key == "play" and visit.playing else f"player.{key}")
            st.button(label, key=key, on_click=action, type="primary" if key == "step" else "secondary")
        remote(visit, "player", player, seek=seek, tick=tick)
    return iteration
