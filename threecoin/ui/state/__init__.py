"""What one visitor has on the page, and the work being done for them."""
