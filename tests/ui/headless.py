"""The page without a browser."""

import json
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest

from threecoin.ui.state import results
from threecoin.ui.web.routes import answer


def opened(query, monkeypatch, **picks):
    """The app and its visit. Every result is waited for."""
    monkeypatch.setattr(results, "PATIENCE", 120)
    app = AppTest.from_string("from threecoin.ui.page import show; show()", default_timeout=120)
    app.query_params.update(parse_qsl(query))
    visit = app.run().session_state["visit"]
    visit.drafts.picks.update(picks)
    return app.run(), visit


def asked(visit, what, **details):
    """What the player is told, as it arrives."""
    return json.loads(json.dumps(answer(visit, {"what": what, **details}), allow_nan=False))
