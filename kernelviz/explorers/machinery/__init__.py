"""What every explorer is made of: its controls, its state and its view."""
