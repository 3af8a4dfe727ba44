"""The loop: it waits for the first key, keeps the pace, and starts a lost round anew."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from dombridge import keyboard, pointer
from dombridge._page import drawing, pacing

from . import _round
from ._painting import paint
from ._sprite import Cast, cast

_FRAME = 1 / 60
# No player can have caused a loss in fewer frames.
_NO_CHANCE = 6
# For so many frames, a key that is still held does not start the next round.
_BANNER = 45
_SHOWN = ("score", "lives", "level")


@dataclass
class _Game:
    # The program's numbers as they were before the first frame.
    numbers: dict[str, float] = field(default_factory=dict)
    frame: int = 0
    due: float = 0
    # Empty while a round runs.
    ending: str = ""
    was_lost: bool = False


_game = _Game()


def _forget() -> None:
    vars(_game).update(vars(_Game()))
    vars(cast).update(vars(Cast()))


drawing.on_reset.append(_forget)


def _clicks() -> Iterator[tuple[float, float]]:
    while press := pointer.next_event():
        if press.kind == "down":
            yield press.x, press.y


def _show(variables: dict[str, Any], *banner: str) -> None:
    scores = "   ".join(f"{name.title()} {variables[name]}" for name in _SHOWN if name in _game.numbers)
    paint(scores, int(_game.frame * _FRAME), list(banner))
    _game.due = max(_game.due + _FRAME, monotonic() - _FRAME)
    pacing.rest(_game.due - monotonic())


def _wait_for_player(variables: dict[str, Any], *lines: str) -> None:
    keys = _round.keys()
    while not (any([*map(keyboard.is_pressed, keys)]) or any([*_clicks()])):
        _show(variables, *lines)


def playing() -> bool:
    """Shows a frame and moves every sprite. It is always true: Stop ends a game."""
    caller = sys._getframe(1)
    variables = caller.f_locals if "score" in caller.f_code.co_varnames else caller.f_globals
    is_first = not cast.has_started
    if is_first:
        if not cast.sprites:
            raise RuntimeError("there is nothing to play with; make a Player or a Sprite before the loop")
        if "score" in (*caller.f_code.co_names, *caller.f_code.co_varnames) or "score" in variables:
            variables["score"] = 0
        _game.numbers = {
            name: value for name, value in variables.items() if type(value) in (int, float, bool)
        }
    if _game.ending:
        _game.was_lost = True
        for _ in range(_BANNER):
            _show(variables, _game.ending)
        _wait_for_player(variables, _game.ending, "Move or click to play again")
    if is_first or _game.ending:
        variables.update(_game.numbers)
        _game.frame, _game.ending = 0, ""
        _round.start()
    if is_first:
        _wait_for_player(variables, _round.hint())
    _show(variables)
    _game.frame += 1
    _round.step(keyboard.is_pressed, list(_clicks()), _game.frame)
    return True


def game_over(text: object = "") -> None:
    """Ends the round. A key starts the next, with the program's numbers as they were at first."""
    if _game.frame < _NO_CHANCE and not _game.was_lost:
        raise RuntimeError(
            "the game is lost as soon as it starts; call game_over() only when the player fails"
        )
    _game.ending = str(text) or "Game over"
