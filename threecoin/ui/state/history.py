"""What Undo and Redo bring back: the scenes whose data, initial values or kept runs were replaced."""

import time

from threecoin.scenes.links import fits_in_link
from threecoin.scenes.scene import Scene

_MOST_SCENES = 30
_MOST_OWN_DATA = 3  # each may be a large file
_ONE_GESTURE_SECONDS = 1.0


def _work_in(scene: Scene) -> object:
    return scene.model, scene.source, scene.run_identity, scene.pins


class History:
    def __init__(self) -> None:
        self.scenes: list[Scene] = []  # the latest last
        self.undone: list[Scene] = []  # the next for Redo last
        self._gesture: tuple[object, float] = (None, 0)

    def note(self, before: Scene, after: Scene, gesture: object = None) -> None:
        """Quick changes with the same `gesture`, such as the arrow keys on one slider, are undone as one."""
        last, when = self._gesture
        if _work_in(before) == _work_in(after):
            return
        self._gesture = gesture, time.monotonic()
        continued = gesture is not None and gesture == last and time.monotonic() - when < _ONE_GESTURE_SECONDS
        turns_a_page = before.lesson and before.lesson != after.lesson
        if not continued and not turns_a_page:
            self._keep_undone_data(before)
            self.add(before)

    def _keep_undone_data(self, before: Scene) -> None:
        """New work ends Redo. The user's own data that only Redo held are then a step further back."""
        known = [scene.source for scene in (*self.scenes, before)]
        for scene in {scene.source: scene for scene in reversed(self.undone)}.values():
            if not scene.is_example and scene.source not in known:
                self.add(scene)
        self.undone = []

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

    def set(self, scenes: list[Scene], undone: list[Scene]) -> None:
        self.scenes, self.undone, self._gesture = scenes, undone, (None, 0)
