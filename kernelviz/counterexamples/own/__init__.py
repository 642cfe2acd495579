"""A user's own proof: its inputs, its steps, and the search over them."""
