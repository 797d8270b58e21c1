"""A file per view, with its markup and its actions. Each changes the scene only through the Visit."""
