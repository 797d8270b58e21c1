from urllib.parse import parse_qsl

import threecoin as tc
from threecoin.report.stories.choose import tell
from threecoin.scenes.links import from_fields
from threecoin.scenes.sources import Dataset
from threecoin.text import Words


def told(query, data=None):
    """The story and the run that a link gives, perhaps on other data."""
    scene = from_fields(dict(parse_qsl(query)))
    dataset = scene.source.load(scene.model) if data is None else Dataset(data)
    start = scene.model.parameters(scene.start)
    run = tc.fit(dataset.data, start, hold=scene.hold, shared_variance=scene.shared_variance)
    return tell(Words(scene.language, scene.story), dataset, run.family), run
