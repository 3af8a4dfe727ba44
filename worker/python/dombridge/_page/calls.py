"""Calls to the page. Each leaves at once, and its future gets the answer."""

import asyncio
import itertools
import sys
from collections.abc import Generator, Mapping
from typing import Any

from .._wire import DomError, decode, encode, unwrap
from .loop import loop
from .runtime import runtime

# The page holds any Python to the same limit. Checked here too, a runaway loop ends where it is.
_MOST_IN_FLIGHT = 50_000
_MOST_HINTS = 5


class Call(asyncio.Future[Any]):
    """Notes whether anything awaited it, for the hint about a forgotten `await`."""

    __slots__ = ("awaited", "id", "line", "tool")

    awaited: bool
    id: int
    line: int
    tool: str

    def __await__(self) -> Generator[Any, None, Any]:
        self.awaited = True
        return super().__await__()

    def result(self) -> Any:
        self.awaited = True
        return super().result()

    def exception(self) -> BaseException | None:
        self.awaited = True
        return super().exception()

    def cancel(self, msg: object = None) -> bool:
        if pending.pop(self.id, None) is not None:
            runtime.abandon(self.id)
        return super().cancel(msg)

    def __repr__(self) -> str:
        return f"<a call of {self.tool} that needs `await`>"


pending: dict[int, Call] = {}
# Calls that nothing waited for when their answer came.
unclaimed: list[Call] = []
halted = False
_ids = itertools.count(1)


def call(tool: str, arguments: Mapping[str, Any]) -> Call:
    if halted:
        raise DomError("stopped", "this program was stopped; run it again")
    if len(pending) >= _MOST_IN_FLIGHT:
        raise DomError("too_large", f"{_MOST_IN_FLIGHT:,} calls are in flight; await some before making more")
    encoded = encode(tool, arguments)
    future = Call(loop=loop)
    future.id, future.tool, future.awaited = next(_ids), tool, False
    # The caller of the generated wrapper.
    frame = sys._getframe(1)
    future.line = (frame.f_back or frame).f_lineno
    pending[future.id] = future
    runtime.call(future.id, tool, encoded)
    return future


def answer(answers: str) -> None:
    for call_id, outcome in decode(answers):
        future = pending.pop(call_id, None)
        if future is None:
            continue
        if not future._callbacks:
            _remember(future)
        try:
            future.set_result(unwrap(outcome))
        except DomError as error:
            future.set_exception(error)


def _remember(future: Call) -> None:
    if len(unclaimed) > _MOST_IN_FLIGHT:
        unclaimed.clear()
    unclaimed.append(future)


async def settle() -> None:
    """Waits for the calls that the code left behind, and points out each `await` that it forgot."""
    left = [future for future in pending.values() if not (future._callbacks or future.awaited)]
    if left:
        await asyncio.wait(left)
    forgotten = {future.line: future for future in unclaimed + left if not future.awaited}
    unclaimed.clear()
    for line, future in list(forgotten.items())[:_MOST_HINTS]:
        error = None if future.cancelled() else future.exception()
        failure = f", and it failed with {error}" if error else ""
        hint = f"hint: line {line} does not await {future.tool}(){failure}; put `await` before the call"
        print(hint, file=sys.stderr)


def cancel_all() -> None:
    for future in list(pending.values()):
        future.cancel()
    unclaimed.clear()
