"""Start the dashboard with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from threecoin.ui.page import show
from threecoin.ui.web.hosts import lifespan
from threecoin.ui.web.kept_files import KeptFiles
from threecoin.ui.web.routes import ROUTES

app = st.App(show, routes=ROUTES, middleware=[Middleware(KeptFiles)], lifespan=lifespan)
