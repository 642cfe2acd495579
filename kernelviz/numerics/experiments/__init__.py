"""Measurements over many draws: rates, contests, and the m that an error takes."""
