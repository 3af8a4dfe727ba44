"""Futures for the calls that the Rust side runs on its own thread."""

import asyncio
import atexit
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from .. import _native
from .._wire import DomError, decode, encode, unwrap
from .calls import Call, new_call

atexit.register(_native.shut_down)

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Transport:
    def __init__(self, url: str | None, token: str | None) -> None:
        self._client: _native.Client | None = _native.Client(url, token)
        self.pending: set[Call] = set()

    def greet(self) -> Call:
        return self._start(self._open().greet)

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Call:
        encoded = _LONE_SURROGATE.sub("\ufffd", encode(tool, arguments))
        return self._start(partial(self._open().call, tool, encoded))

    def close(self) -> None:
        self._client = None
        for call in list(self.pending):
            if not call.done():
                call.set_exception(DomError("stopped", "the connection was closed before this call ended"))

    def _open(self) -> _native.Client:
        if self._client is None:
            raise DomError("stopped", "this connection is closed; call `dombridge.connect()` again")
        return self._client

    def _start(self, start: Callable[[Callable[[str], object]], _native.Running]) -> Call:
        loop = asyncio.get_running_loop()
        call = new_call(loop)
        running = start(lambda outcome: loop.call_soon_threadsafe(_finish, call, outcome))
        self.pending.add(call)
        call.add_done_callback(self.pending.discard)
        call.add_done_callback(lambda _: running.cancel())
        return call


def _finish(call: Call, outcome: str) -> None:
    if call.done():
        return
    try:
        call.set_result(unwrap(decode(outcome)))
    except DomError as error:
        call.set_exception(_in_python_terms(error))


def _in_python_terms(error: DomError) -> DomError:
    """The extension words its advice for MCP clients."""
    advice = "`await tab.request_access([...])` (for a snippet, --request)"
    return DomError(error.code, error.message.replace("browser_request_access", advice))
