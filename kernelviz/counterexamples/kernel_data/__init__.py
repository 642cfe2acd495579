"""The cases that are made of points, a kernel and landmarks."""
