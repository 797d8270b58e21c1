"""A file per way of telling a model. Views ask a Story, and never which family they are showing."""
