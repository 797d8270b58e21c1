"""Results as Plotly figures, HTML, tables and export files."""
