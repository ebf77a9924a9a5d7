"""Vectors for any phrase from those of its words: queries and export."""
