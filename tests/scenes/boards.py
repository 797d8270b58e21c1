from threecoin.report.lessons.board import Board
from threecoin.report.stories.choose import tell
from threecoin.scenes.links import from_fields
from threecoin.scenes.setup import Setup
from threecoin.text import Words


def board(lesson, place, language="en", asking=False, **turned):
    """What a step's picture is drawn from, with some knobs turned."""
    scene = from_fields({"lesson": f"{lesson}:{place}"})
    setup = Setup.of(scene)
    family, theta = setup.problem()
    story = tell(Words(language, scene.story), setup.dataset, family)
    return Board(story, theta, scene.step, turned, asking)
