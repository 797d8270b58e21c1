"""What a fit says about the data: how many groups, and how certain."""
