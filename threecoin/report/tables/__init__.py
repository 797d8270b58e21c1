"""Results as HTML tables."""
