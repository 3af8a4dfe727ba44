"""Runs a page's snippet, with its top-level `await`, against a tab."""

import ast
import asyncio
import gc
import inspect
import linecache
import re
import sys
import types
from collections.abc import Sequence
from functools import partial
from importlib.util import decode_source
from typing import Any

from .._native import to_utf8
from .._wire import DomError
from .browser import Tab
from .calls import task_factory


def choose(tabs: Sequence[Tab], wanted: int | None) -> Tab:
    if wanted is None:
        # Each window has an active tab. The last one used comes first, and one with a site is likelier meant.
        found = sorted((tab for tab in tabs if tab.active), key=lambda tab: not tab.url.startswith("http"))
    else:
        found = [tab for tab in tabs if tab.id == wanted]
    if not found:
        listed = "".join(f"\n  {tab.id}  {tab.url}" for tab in tabs)
        raise DomError("no_such_tab", f"give --tab the id of an open tab:{listed}")
    return found[0]


def _dedent(source: str) -> str:
    """As a page does for code in HTML: the margin is the first statement's, and lines further left stay."""
    margin = re.search(r"^[ \t]*(?=[^\s#])", source, re.MULTILINE)
    return re.sub(f"(?m)^{margin[0]}", "", source) if margin else source


class Snippet:
    def __init__(self, content: bytes, filename: str) -> None:
        try:
            source = _dedent(decode_source(to_utf8(content)))
        except (SyntaxError, UnicodeError) as cause:
            raise SyntaxError(f"{filename} is not readable as text ({cause}); save it as UTF-8") from None
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        tree = ast.parse(source, filename)
        self._code = compile(tree, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        self.left_a_failure = False
        self._awaits = bool(self._code.co_flags & inspect.CO_COROUTINE)
        self._brings_loop = not self._awaits and any(
            isinstance(node, ast.Attribute) and ast.unparse(node) == "asyncio.run" for node in ast.walk(tree)
        )

    def run(self, runner: asyncio.Runner, tab: Tab) -> None:
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        module.__file__ = self._code.co_filename
        if self._brings_loop:
            exec(self._code, vars(module))
        else:
            runner.run(self._run_in_loop(module, tab))

    async def _run_in_loop(self, module: types.ModuleType, tab: Tab) -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(self._report)
        loop.set_task_factory(task_factory)
        started = eval(self._code, vars(module))
        if self._awaits:
            await started
        left_behind: set[asyncio.Future[Any]] = set()
        # As in a page, the calls and tasks that the code left behind are carried out.
        while left := (asyncio.all_tasks() - {asyncio.current_task()}) | tab._transport.pending:
            left_behind |= left
            # Awaiting one of them would swallow the error that asyncio reports for a forgotten future.
            ended = asyncio.Event()
            left.pop().add_done_callback(partial(_set, ended))
            await ended.wait()
        # asyncio reports a failure only when its future is freed, which a variable or a cycle puts off.
        gc.collect()
        held = (value for value in vars(module).values() if isinstance(value, asyncio.Future))
        self.left_a_failure |= any(future._log_traceback for future in left_behind.union(held))

    def _report(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        self.left_a_failure |= "exception" in context
        loop.default_exception_handler(context)


def _set(event: asyncio.Event, _: object) -> None:
    event.set()
