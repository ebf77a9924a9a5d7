"""The figures and the verdict of any phrase: its bias, its noise and its compositionality."""
