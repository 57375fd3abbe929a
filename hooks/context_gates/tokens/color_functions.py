"""The names of CSS's colour functions. They stand apart from color.py, which is slow to import."""

#: A function such as `rgb()` that has its own colour space. `color()` is not among them.
COLOR_FUNCTION_NAME = r"rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)"
