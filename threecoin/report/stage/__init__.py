"""A run as frames for the browser's player: markup with named slots, and their values at each iteration."""
