"""The calls of the API, in a module for each kind of caller."""
