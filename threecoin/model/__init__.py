"""The mathematics, in NumPy alone. Start at em.py, then coins.py or gaussians.py."""
