from urllib.parse import parse_qsl

from threecoin.model.engine.runs import run_from
from threecoin.report.stories.choose import tell
from threecoin.scenes.links import from_fields
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Dataset
from threecoin.text import Words


def told(query, data=None):
    """The story and the run that a link gives, perhaps on other data."""
    scene = from_fields(dict(parse_qsl(query)))
    setup = Setup.of(scene, data and Dataset(data))
    run = run_from(*setup.problem())
    return tell(Words(scene.language, scene.story), setup.dataset, run.family), run
