"""EM for three coins, two bags and Gaussian mixtures."""
