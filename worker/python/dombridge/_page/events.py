"""`dom.events`, the one tool that is a stream and not a call."""

import asyncio
from typing import Any, Self

from .._record import Record
from .._tools import Dom
from . import calls


class Events:
    """Listens from the moment it is made until it is closed or dropped."""

    def __init__(self, selector: str, type: str) -> None:
        self._listener = calls.call("listen", {"selector": selector, "type": type})
        self._listener.awaited = True
        self._unread: calls.Call | None = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Record[Any]:
        listener = await asyncio.shield(self._listener)
        call, self._unread = self._unread or calls.call("next_event", {"listener": listener}), None
        call.awaited = True
        try:
            event: Record[Any] | None = await asyncio.shield(call)
        except asyncio.CancelledError:
            # A timeout must not lose an event that is on its way.
            self._unread = None if call.cancelled() else call
            raise
        if event is None:
            raise StopAsyncIteration
        return event

    async def aclose(self) -> None:
        await calls.call("unlisten", {"listener": await self._listener})

    def __del__(self) -> None:
        if hasattr(self, "_listener"):
            self._listener.add_done_callback(_unlisten)


def _unlisten(listener: calls.Call) -> None:
    if not (calls.halted or listener.cancelled() or listener.exception()):
        calls.call("unlisten", {"listener": listener.result()}).add_done_callback(lambda _: None)


class PageDom(Dom):
    def events(self, selector: str, type: str) -> Events:
        """Yields a record `{type, ref, value, key}` for each event of this type on a match."""
        return Events(selector, type)
