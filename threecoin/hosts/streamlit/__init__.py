"""The main host: a Streamlit app. Importing it keeps the server from asking anyone for its own address."""

from streamlit import net_util

# Streamlit would ask outside hosts, before the app starts and for each socket from an unknown origin.
net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
