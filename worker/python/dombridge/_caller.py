"""What the generated tool wrappers need from a transport."""

from collections.abc import Awaitable, Callable
from typing import Any

Send = Callable[[str, dict[str, Any]], Awaitable[Any]]


class Caller:
    """A group of tools, such as `dom`, bound to one way of reaching a page."""

    def __init__(self, send: Send) -> None:
        self._call = send
