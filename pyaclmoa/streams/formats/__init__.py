"""A reader for each format. None decides what a column holds."""
