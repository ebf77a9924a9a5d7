"""Which of the paper's settings go into which of its figures and tables."""

from typing import Any

_F = ("id", "xlnx", "ln", "sqrt")
# The options of `embed`, by the names that the paper's rows have in published.py.
RECIPES: dict[str, dict[str, Any]] = {
    **{f"svd-{name}": {"method": "svd", "transform": name} for name in _F},
    **{f"nearfar-{name}": {"method": "svd", "transform": name, "scheme": "nearfar"} for name in _F[2:]},
    "sgns": {"method": "sgns"},
    "glove": {"method": "glove"},
}
ORDINARY = [name for name, recipe in RECIPES.items() if "scheme" not in recipe]
FACTORISED = [name for name, recipe in RECIPES.items() if recipe["method"] == "svd"]

# The transforms of Figure 10, and of Figures 11 and 12.
TRANSFORMS = {"ordinary": ("ln", "sqrt", "id", "xlnx"), "nearfar": ("ln", "sqrt")}
FIGURE_13 = ("svd-ln", "svd-sqrt", "glove", "sgns")
SPECTRUM = {"scheme": "ordinary", "dim": 800, "oversample": 200, "power_iterations": 2, "seed": 0}
TABLE_5 = "nearfar-sqrt"
# The checks on lemmas, and the one on surface forms.
LEMMA_CHECKS = ("independence", "tails", "chi-square", "norms")
SURFACE_CHECK = "sizes"
