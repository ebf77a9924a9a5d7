"""The page's template, style and scripts, which the report and `addcomp serve` share."""
