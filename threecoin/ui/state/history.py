"""What Undo brings back: the scenes whose data, start or pins were replaced."""

import time

from threecoin.scenes.links import fits_in_link
from threecoin.scenes.scene import Scene

_MOST_SCENES = 30
_MOST_OWN_DATA = 3  # each may be a large file
_ONE_GESTURE_SECONDS = 1.0


def _work_in(scene: Scene) -> object:
    return scene.model, scene.source, scene.start, scene.hold, scene.shared_variance, scene.pins


class History:
    def __init__(self) -> None:
        self.scenes: list[Scene] = []  # the latest last
        self._gesture: tuple[object, float] = (None, 0)

    def note(self, before: Scene, after: Scene, gesture: object = None) -> None:
        """Quick changes with the same `gesture`, such as the arrow keys on one slider, are undone as one."""
        last, when = self._gesture
        if _work_in(before) == _work_in(after):
            return
        self._gesture = gesture, time.monotonic()
        continued = gesture is not None and gesture == last and time.monotonic() - when < _ONE_GESTURE_SECONDS
        if not continued and not (
            before.lesson and before.lesson != after.lesson
        ):  # a lesson's page is not work
            self.add(before)

    def add(self, scene: Scene) -> None:
        scenes = [*self.scenes, scene]
        own = list(dict.fromkeys(s.source for s in reversed(scenes) if not fits_in_link(s.source)))
        scenes = [s for s in scenes if s.source not in own[_MOST_OWN_DATA:]]
        if len(scenes) > _MOST_SCENES:
            # A long play with the start must not push out the only way back to some data.
            spare = (n for n in range(len(scenes) - 1) if scenes[n].source == scenes[n + 1].source)
            del scenes[next(spare, 0)]
        self.scenes = scenes

    def forget_latest(self, scene: Scene) -> None:
        """If it is this one, which is back on show."""
        if self.scenes and _work_in(self.scenes[-1]) == _work_in(scene):
            self.scenes.pop()

    def pop(self) -> Scene | None:
        self._gesture = None, 0
        return self.scenes.pop() if self.scenes else None
