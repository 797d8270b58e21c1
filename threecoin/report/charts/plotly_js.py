"""Where the plotly.js that ships in the Python package lies, so that no page fetches it from outside."""

from importlib.resources import files
from pathlib import Path

PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
