"""Start the dashboard with `streamlit run app.py`."""

import streamlit as st

from threecoin.ui.page import show
from threecoin.ui.web.hosts import lifespan
from threecoin.ui.web.routes import ROUTES

app = st.App(show, routes=ROUTES, lifespan=lifespan)
