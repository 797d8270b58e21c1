"""The browser's side of the page."""
