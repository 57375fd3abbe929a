"""Finds colour literals and token names in source files, following their syntax."""
