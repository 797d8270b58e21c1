"""The second host: a static site, on which the same page and Python run in the browser, on Pyodide."""
