"""Bytes, lines, paths, globs, Markdown and JSON with places."""
