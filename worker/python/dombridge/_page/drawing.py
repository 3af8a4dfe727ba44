"""`ctx` and `canvas`. Drawing is buffered, and leaves as one frame when the program next waits."""

import json
import re
import struct
from collections.abc import Callable
from typing import Any

from pyodide.ffi import JsProxy, to_js

from .._wire import DomError
from . import link
from .host import host
from .loop import loop

# The methods that return nothing. Any other member is looked up on the real context.
_TAKE_NUMBERS = """
    arc arcTo bezierCurveTo clearRect ellipse fillRect lineTo moveTo quadraticCurveTo rect rotate scale
    strokeRect transform translate
"""
_TAKE_ANYTHING = """
    beginPath clip closePath drawImage fill fillText reset resetTransform restore roundRect save setLineDash
    setTransform stroke strokeText
"""
_PACKERS = [struct.Struct(f"{count}d").pack for count in range(9)]
_DEFAULT_SIZE = {"width": 640, "height": 400}
_LONGEST_SIDE = 2048

size = dict(_DEFAULT_SIZE)
_commands: list[object] = []
# The arguments that are all numbers. Spelling those out as JSON would take a third of a frame's time.
_numbers = bytearray()
_properties: set[str] = set()
_real: Any = None
_frame_open = False
_failure: str | None = None


def _plain(value: Any) -> object:
    if isinstance(value, JsProxy):
        return {"$held": host.painter.hold(value)}
    return value.tolist() if hasattr(value, "tolist") else float(value)


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_plain).encode
# JSON lacks these numbers, and a context ignores a call that has one.
_NOT_FINITE = re.compile(r'"(?:[^"\\]|\\.)*"|(NaN|Infinity)')


def _context() -> Any:
    global _real
    if _real is None:
        _real = host.painter.resize(size["width"], size["height"])
    return _real


def _open_frame() -> None:
    global _frame_open
    _raise_failure()
    _frame_open = True
    loop.call_soon(_present)


def _replay() -> None:
    global _failure
    _context()
    if not _commands:
        return
    try:
        text = _encode(_commands)
        if "NaN" in text or "Infinity" in text:
            text = _NOT_FINITE.sub(lambda match: "1e999" if match[1] else match[0], text)
        _failure = host.painter.draw(text, to_js(_numbers))
    except (TypeError, ValueError) as cause:
        _failure = f"ctx cannot take one of its arguments ({cause})"
    _forget_commands()


def _forget_commands() -> None:
    _commands.clear()
    _numbers.clear()


def _present() -> None:
    global _frame_open
    if _frame_open:
        _frame_open = False
        _replay()
        host.painter.present(bool(link.pending))


def _raise_failure() -> None:
    """A command fails only when it is replayed, so the error comes with the next one."""
    global _failure
    failure, _failure = _failure, None
    if failure:
        raise DomError("invalid_argument", f"{failure}; correct that call")


def reset() -> None:
    """Each run starts with a blank canvas of the usual size."""
    global _real, _failure
    _real = _failure = None
    _forget_commands()
    size.update(_DEFAULT_SIZE)


def show() -> None:
    """Brings the canvas up, since keys and the pointer need it."""
    if _real is None and not _frame_open:
        _open_frame()


def finish() -> None:
    _present()
    _raise_failure()


def _buffered(name: str, takes_numbers: bool) -> Callable[..., None]:
    def method(_: object, *arguments: object) -> None:
        if not _frame_open:
            _open_frame()
        given: object = arguments
        if takes_numbers:
            try:
                _numbers.extend(_PACKERS[len(arguments)](*arguments))
                given = len(arguments)
            except (struct.error, IndexError):
                pass
        _commands.append(name)
        _commands.append(given)

    method.__name__ = name
    return method


def _member(name: str) -> Any:
    if name.startswith("_") or not hasattr(_context(), name):
        raise AttributeError(
            f"a 2D canvas context has no {name!r}; its names are like fillRect and fillStyle"
        )
    return getattr(_context(), name)


class Context:
    """The methods and properties of a browser's `CanvasRenderingContext2D`."""

    __slots__ = ()

    @property
    def canvas(self) -> "Canvas":
        return Canvas(self)

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _properties:
            if callable(_member(name)):
                raise AttributeError(f"ctx.{name} is a method; call it")
            _properties.add(name)
        if not _frame_open:
            _open_frame()
        _commands.append(name)
        _commands.append(value)

    def __getattr__(self, name: str) -> Any:
        _member(name)
        _replay()
        member = _member(name)
        if not callable(member):
            return member

        def method(*arguments: object) -> Any:
            if not _frame_open:
                _open_frame()
            _replay()
            result = member(*(to_js(argument) for argument in arguments))
            return result.to_py() if name == "getLineDash" else result

        return method


for _names in _TAKE_NUMBERS, _TAKE_ANYTHING:
    for _name in _names.split():
        setattr(Context, _name, _buffered(_name, takes_numbers=_names is _TAKE_NUMBERS))


class Canvas:
    """640 by 400 unless set. As in a browser, setting a side clears it."""

    width: int
    height: int

    def __init__(self, context: Context) -> None:
        vars(self)["getContext"] = lambda *_: context

    def __getattr__(self, name: str) -> Any:
        if name not in size:
            raise AttributeError(f"canvas has no {name!r}; it has width and height, and ctx draws on it")
        return size[name]

    def __setattr__(self, name: str, value: int) -> None:
        global _real
        self.__getattr__(name)
        if not isinstance(value, int | float) or not 1 <= value <= _LONGEST_SIDE:
            raise DomError("invalid_argument", f"set canvas.{name} to a number from 1 to {_LONGEST_SIDE}")
        size[name] = int(value)
        _forget_commands()
        _real = None
        show()
