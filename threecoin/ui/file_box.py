"""Streamlit's file uploader, speaking and refusing in the page's own words. See web/files.js."""

import json
import secrets
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from threecoin.data.limits import MAX_FILE_MB, MB
from threecoin.model.errors import InputError
from threecoin.report.markup import tag
from threecoin.ui.state.visit import Bound, Visit
from threecoin.ui.web.wire import action

Take = Callable[[str, bytes | InputError], None]


def file_box(visit: Visit, name: str, label: str, types: Sequence[str], take: Take) -> None:
    """`take` gets a file's name with its content, or with the reason why it was not even sent."""
    limit = min(int(st.get_option("server.maxUploadSize")), MAX_FILE_MB)
    endings = [f".{ending}" for ending in types]

    def taken(file: Any) -> None:
        if not isinstance(file, dict):
            # A new box follows: this one would go on showing the file, and would not take it a second time.
            visit.widgets.pop(name, None)
            take(file.name, file.getvalue())
        elif file["known"]:
            take(file["name"], InputError("file_too_large", limit=limit))
        else:
            take(file["name"], InputError("file_type", types=endings))

    key = visit.widgets[name].key if name in visit.widgets else f"{name}-{secrets.token_hex(3)}"
    visit.widgets[name] = Bound(key, None, taken)
    words = {"browse": visit.say("upload.browse"), "limit": visit.say("upload.limit", limit=limit)}
    settings = "".join(f"--tc-{key}: {json.dumps(text, ensure_ascii=False)};" for key, text in words.items())
    with st.container(key=f"box-{name}", gap=None):
        st.file_uploader(label, list(types), key=key, max_upload_size=limit)
        st.html(tag("span", data_box=name, data_endings=" ".join(endings), data_bytes=str(limit * MB)))
        st.html(f"<style>:root {{ {settings} }}</style>")


@action("refuse-file")
def _refuse(visit: Visit, file: dict[str, Any]) -> None:
    if file["box"] in visit.widgets:
        visit.widgets[file["box"]].apply(file)
