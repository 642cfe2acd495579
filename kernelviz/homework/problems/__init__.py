"""The problems, one module for each lesson, in the order in which they are set."""
