"""Regular expressions that are compiled when first used, since a run needs few of them."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = (source, flags)

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a constant of a module. Call its methods; `re.sub` cannot take it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
