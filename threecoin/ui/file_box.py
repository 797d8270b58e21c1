"""Streamlit's file uploader, speaking and refusing in the page's own words."""

from collections.abc import Callable, Sequence

import streamlit as st

from threecoin.data.limits import MAX_FILE_MB, MB
from threecoin.model.errors import InputError
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import web


def limit_in_mb() -> int:
    return min(int(st.get_option("server.maxUploadSize")), MAX_FILE_MB)


def file_box(
    visit: Visit, name: str, label: str, types: Sequence[str], take: Callable[[str, bytes | InputError], None]
) -> None:
    """`take` gets a file's name with its content, or with the reason why it was not even sent."""
    limit, endings = limit_in_mb(), [f".{ending}" for ending in types]
    # A new box for each file: the old one would go on showing it, and would not take it a second time.
    key, guard = f"{name}-{visit.drafts.whole(name, 0)}", f"{name}-guard"

    def taken() -> None:
        if file := st.session_state.get(key):
            visit.drafts.picks[name] = visit.drafts.whole(name, 0) + 1
            take(file.name, file.getvalue())

    def refused() -> None:
        if file := st.session_state.get(guard, {}).get("refused"):
            too_large, wrong = (
                InputError("file_too_large", limit=limit),
                InputError("file_type", types=endings),
            )
            take(str(file["name"])[:200], too_large if file["known"] else wrong)

    with st.container(key=f"box-{name}", gap=None):
        st.file_uploader(label, list(types), key=key, on_change=taken, max_upload_size=limit)
        words = {"browse": visit.say("upload.browse"), "limit": visit.say("upload.limit", limit=limit)}
        data = {"endings": endings, "bytes": limit * MB, "words": words}
        component = st.components.v2.component(
            "file_box", js=web("file_box.js"), css=web("file_box.css"), isolate_styles=False
        )
        component(key=guard, data=data, on_refused_change=refused)
