"""Start the dashboard with `streamlit run app.py`."""

from threecoin.ui.page import show

show()
