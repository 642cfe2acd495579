"""What the course's claims are about: each quantity with its numerical error."""
