"""The pictures that lessons draw in place of a view, one module to a lesson."""
