"""One iteration laid out by hand: the rows, the M-step's fractions and the derivation."""
