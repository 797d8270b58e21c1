"""The browser's side of the page, and everything tied to Streamlit's DOM."""
