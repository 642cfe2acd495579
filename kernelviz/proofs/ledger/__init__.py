"""What a claim is, how it is judged, and how the verdicts are shown."""
