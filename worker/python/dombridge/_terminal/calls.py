"""The futures of calls that are already under way.

`asyncio.create_task` takes only coroutines, and `asyncio.wait` refuses them. A page's loop lets a call be
given to both, and so does a snippet's. Any other loop is not ours to change, so there a call passes for a
coroutine.
"""

import asyncio
from typing import Any

Call = asyncio.Future[Any]


class EagerCall(Call):
    """Passes for a coroutine."""

    __slots__ = ()

    def send(self, _: None) -> Any:
        return next(self.__await__())

    def __next__(self) -> Any:
        return self.send(None)

    def throw(self, error: BaseException) -> None:
        self.cancel()
        raise error

    def close(self) -> None:
        self.cancel()


def new_call(loop: asyncio.AbstractEventLoop) -> Call:
    return loop.create_future() if loop.get_task_factory() is task_factory else EagerCall(loop=loop)


def task_factory(loop: asyncio.AbstractEventLoop, work: Any, /, **options: Any) -> asyncio.Task[Any]:
    """Also takes a call."""
    if not asyncio.isfuture(work):
        return asyncio.Task(work, loop=loop, **options)
    task = asyncio.Task(_await(work), loop=loop, **options)
    # A task that is cancelled before its first step never reaches the call.
    task.add_done_callback(lambda _: work.done() or work.cancel())
    return task


async def _await(call: Call) -> Any:
    return await call
