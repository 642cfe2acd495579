"""Losses, the machines that minimise them, and their risks on a population."""
