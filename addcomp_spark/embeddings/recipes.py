"""The methods, the options that each takes, and their defaults. A named recipe never changes."""

from typing import Any

from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.vectors.transforms import parse_transform

Settings = dict[str, Any]

DEFAULT_METHOD = BLENDED = "blended"
WEIGHTED = "weighted-sgns"  # It cannot be trained, but stored runs have it.
DEFAULT_DIM = 200
PPMI = "ppmi"
OPTIONS: dict[str, Settings] = {
    BLENDED: {"epochs": 12},
    "svd": {"exponent": 0.5, "power_iterations": 5, "oversample": 120},
    "glove": {"epochs": 15},
    "sgns": {"epochs": 10},
}
# These give a vector to any row of counts. The others have vectors only for what they were trained on.
PROJECTING_METHODS = ("svd", WEIGHTED, BLENDED)
_MINIMUMS = {"dim": 1, "seed": 0, "epochs": 1, "power_iterations": 0, "oversample": 0}


def choose_settings(
    method: str | None, transform: str | None, scheme: str, dim: int, seed: int, **options: float | None
) -> Settings:
    """All that decides an embedding, checked. Asking for something that only the SVD has chooses the SVD."""
    given = {name: value for name, value in options.items() if value is not None}
    require_choice("scheme", scheme, SCHEMES)
    if method is None:
        wants_svd = transform is not None or scheme != "ordinary" or given.keys() & OPTIONS["svd"].keys()
        method = "svd" if wants_svd else DEFAULT_METHOD
    require_choice("method", method, OPTIONS)
    if foreign := sorted(given.keys() - OPTIONS[method].keys()):
        raise InputError(
            f"The method {method} takes no {_flag(foreign[0])}. "
            f"Its options are: {', '.join(map(_flag, OPTIONS[method]))}."
        )
    if method == BLENDED and scheme != "ordinary":
        raise InputError(f"The method {method} has no {scheme} form. Use --method svd, glove or sgns.")
    numbers = {"dim": dim, "seed": seed, **OPTIONS[method], **given}
    checked = {name: _number(name, value) for name, value in numbers.items()}
    return {"method": method, "scheme": scheme, "transform": _transform(method, transform), **checked}


def default_settings() -> Settings:
    return choose_settings(None, None, "ordinary", DEFAULT_DIM, seed=0)


def _transform(method: str, name: str | None) -> str:
    if name is None or name == "ln":
        return "ln"
    if method != "svd":
        raise InputError(f"The method {method} always fits ln. For --transform {name}, use --method svd.")
    try:
        return name if name == PPMI else parse_transform(name).name
    except InputError as error:
        raise InputError(f"{error} The SVD also takes {PPMI}.") from None


def _number(name: str, value: float) -> float:
    if name == "exponent":
        if not 0 <= value <= 1:
            raise InputError(f"--exponent must be from 0 to 1, not {value}.")
        return float(value)
    require_at_least(_flag(name), value, _MINIMUMS[name])
    return int(value)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
