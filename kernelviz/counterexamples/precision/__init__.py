"""Telling a violation from rounding: in mpmath, and by shaking the inputs."""
