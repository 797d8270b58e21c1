"""A file per view. Each draws the current scene, and changes it only through the Visit."""
