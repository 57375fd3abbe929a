"""The pieces of a source file in which styling can stand."""

from typing import NamedTuple

#: A string in a script.
STRING = "string"
#: The value of an attribute in markup or JSX.
ATTRIBUTE = "attribute"
#: CSS in a template literal, which has `//` comments but no Sass variables.
CSS_IN_JS = "css-in-js"
#: Stands in for each character of an embedded expression.
HOLE = "$"

_PRESENTATION = ("fill", "stroke", "stopcolor", "floodcolor", "lightingcolor")


def is_style_attribute(tag: str, name: str) -> bool:
    """A component may do anything with its `fill`, but an element hands it to CSS."""
    plain = name.rpartition(":")[2].replace("-", "").lower()
    is_element = tag[:1].islower() and "-" not in tag
    is_style = plain in ("style", "sx", "css") or name.startswith(("style:", "[style"))
    return is_style or (is_element and plain in _PRESENTATION)


class Fragment(NamedTuple):
    #: One of the three above, or the syntax of a style sheet: css, scss, sass or less.
    syntax: str
    offset: int
    text: str
    #: The attribute, key, variable or function that the text is given to.
    name: str = ""
    #: Whether a string or an attribute is known to reach the browser as CSS.
    is_style: bool = False
    #: How an expression can take the place of a whole string: with "{}" standing for it.
    as_expression: str = ""

    @property
    def is_stylesheet(self) -> bool:
        return self.syntax not in (STRING, ATTRIBUTE)
