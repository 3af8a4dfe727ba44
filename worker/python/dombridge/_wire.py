"""Calls and their outcomes as JSON, the same for every transport."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ._record import Record


class DomError(Exception):
    """A tool call failed. `code` is a stable name such as `no_match`."""

    __module__ = "dombridge"

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def _convert(value: object) -> object:
    """Lets paths, numpy's scalars and other kinds of mapping or sequence through."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if callable(as_python := getattr(value, "tolist", None)):
        return as_python()
    if hasattr(value, "__await__"):
        raise TypeError("an argument is a call that was not awaited; put `await` before it")
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent to the page; convert it, say with str()")


_encode = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_convert
).encode
_decode = json.JSONDecoder(object_pairs_hook=Record).raw_decode


def decode(text: str) -> Any:
    return _decode(text)[0]


def encode(tool: str, arguments: Mapping[str, Any]) -> str:
    try:
        return _encode(arguments)
    except (TypeError, ValueError, RecursionError) as cause:
        raise DomError("invalid_argument", f"correct the arguments of {tool}: {cause}") from None


def unwrap(outcome: Mapping[str, Any]) -> Any:
    """The value of an `Ok` outcome, with its notices shown. Raises for an `Err`."""
    if "Err" in outcome:
        raise DomError(outcome["Err"]["code"], outcome["Err"]["message"])
    reply = outcome["Ok"]
    for notice in reply["notices"]:
        print(f"warning: {notice['kind']}: {notice['message']}", file=sys.stderr)
    return reply["value"]
