"""A scene, and the forms it is kept in: links, files, examples and lessons."""
