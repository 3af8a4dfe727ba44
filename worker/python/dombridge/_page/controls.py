"""The keys and the pointer on a widget's canvas."""

from collections import deque
from typing import Any

from .._record import Record
from . import drawing
from .runtime import runtime

_position: dict[str, Any] = {"x": 0.0, "y": 0.0, "buttons": 0}
_presses: deque[Record[Any]] = deque(maxlen=256)


class Keyboard:
    """Keys are named as in `KeyboardEvent.code`: `ArrowUp`, `Space`, `KeyA`."""

    def is_pressed(self, code: str) -> bool:
        drawing.show()
        return runtime.is_pressed(str(code))

    def next_event(self) -> Record[str] | None:
        """The oldest unread `{kind: "down" | "up", code}`."""
        drawing.show()
        event = runtime.next_key()
        if event is None:
            return None
        kind, _, code = event.partition(" ")
        return Record(kind=kind, code=code)


class Pointer:
    """The mouse, pen or finger, in canvas coordinates."""

    @property
    def x(self) -> float:
        return float(self._read("x"))

    @property
    def y(self) -> float:
        return float(self._read("y"))

    @property
    def buttons(self) -> int:
        """The held buttons as a sum: 1 is the main one or a touch, 2 the secondary one, 4 the middle one."""
        return int(self._read("buttons"))

    def next_event(self) -> Record[Any] | None:
        """The oldest unread `{kind: "down" | "up", x, y, button}`."""
        drawing.show()
        return _presses.popleft() if _presses else None

    def _read(self, name: str) -> Any:
        drawing.show()
        return _position[name]


def point(kind: str, x: float, y: float, button: int, buttons: int) -> None:
    """Takes `x` and `y` as fractions of the canvas."""
    x, y = x * drawing.size["width"], y * drawing.size["height"]
    _position.update(x=x, y=y, buttons=buttons)
    if kind != "move":
        _presses.append(Record(kind=kind, x=x, y=y, button=button))


def forget() -> None:
    """A run does not see what was pressed before it."""
    runtime.forget_keys()
    _presses.clear()
    _position["buttons"] = 0
