"""Running tasks, on Spark or on the driver's threads. ``base.Engine`` is the seam that stages see."""
