"""Asking a run's embedding for vectors and neighbours, and writing it to files."""
