"""Files that a change must not rewrite."""
