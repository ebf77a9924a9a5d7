"""Public functions that check their arguments, have the pipeline make what they need, and answer."""
