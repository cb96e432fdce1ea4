"""Lets plain values print themselves without knowing the views that do it."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    """A value that `print` and notebooks can show. The API fills in `renderers`."""

    renderers: ClassVar[dict[str, Callable[..., Any]]] = {}

    def __str__(self) -> str:
        return str(self.renderers["text"](self))

    def _repr_html_(self) -> str:
        return str(self.renderers["html"](self))
