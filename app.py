"""Start the dashboard with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from threecoin.hosts.streamlit.front_page import FrontPage
from threecoin.hosts.streamlit.routes import ROUTES
from threecoin.hosts.streamlit.script import show
from threecoin.hosts.streamlit.server import lifespan
from threecoin.hosts.streamlit.static_files import StaticFiles

app = st.App(
    show, routes=ROUTES, middleware=[Middleware(FrontPage), Middleware(StaticFiles)], lifespan=lifespan
)
