"""A few weighted rows that stand in for many, for searches and resampling: a file to each kind of data."""
