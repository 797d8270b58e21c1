"""A file per kind of mixture, its maths first."""
