"""`addcomp serve`: the report's page, which asks a local server for what a file has no room for."""
