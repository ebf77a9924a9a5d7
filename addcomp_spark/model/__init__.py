"""From text to terms and vectors. It needs no run, and imports neither Spark, Numba, SciPy nor Arrow."""
