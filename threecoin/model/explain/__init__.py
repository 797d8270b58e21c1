"""The quantities behind one iteration, for teaching."""
