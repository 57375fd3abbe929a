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


class Fragment(NamedTuple):
    #: One of the three above, or the syntax of a style sheet: css, scss, sass or less.
    syntax: str
    offset: int
    text: str
    #: The attribute, key, variable or function that the text is given to.
    name: str = ""

    @property
    def is_stylesheet(self) -> bool:
        return self.syntax not in (STRING, ATTRIBUTE)
