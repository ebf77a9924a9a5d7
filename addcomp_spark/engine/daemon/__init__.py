"""A folder for the path of local workers, which may be unable to import the package itself."""
