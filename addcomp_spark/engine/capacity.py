"""How many tasks to plan for, when some executors have yet to join."""

from collections.abc import Callable

# Dynamic allocation often has no ceiling. More executors than this still find work in a large corpus,
# since a task's size is bounded.
_MAX_ASSUMED = 128


def expected_cores(present: int, setting: Callable[[str, None], str | None]) -> int:
    """The cores that are there, or those that the application has asked for if they are more."""

    def number(key: str, default: int) -> int:
        return int(setting(f"spark.{key}", None) or default)

    if number("default.parallelism", 0) or (setting("spark.master", None) or "").startswith("local["):
        return present
    per_executor = number("executor.cores", 1)
    if ceiling := number("cores.max", 0):
        asked = ceiling
    elif (setting("spark.dynamicAllocation.enabled", None) or "").lower() == "true":
        asked = min(_MAX_ASSUMED, per_executor * number("dynamicAllocation.maxExecutors", _MAX_ASSUMED))
    else:
        asked = per_executor * number("executor.instances", 0)
    return max(1, max(present, asked) // number("task.cpus", 1))
