"""What makes EM fast and tells it when to stop: blocks, batches and whole runs."""
