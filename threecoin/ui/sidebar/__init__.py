"""Setting up: the model, the data and the start."""
