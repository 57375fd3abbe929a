"""The settings: their model, their files and their flags."""
