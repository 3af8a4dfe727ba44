"""How keys move a player."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ._piece import GROUND, HEIGHT, WIDTH, Piece

Keys = Callable[[str], bool]
_PACE = 5


def _axis(keys: Keys, less: str, more: str) -> int:
    return keys(more) - keys(less)


def _slide(piece: Piece, keys: Keys, speed: float) -> None:
    piece.x += _axis(keys, "left", "right") * 1.4 * _PACE * speed


def _climb(piece: Piece, keys: Keys, speed: float) -> None:
    piece.y += _axis(keys, "up", "down") * 1.2 * _PACE * speed


def _walk(piece: Piece, keys: Keys, speed: float) -> None:
    piece.dx, piece.dy = _axis(keys, "left", "right"), _axis(keys, "up", "down")
    piece.advance(_PACE * speed)


def _jump(piece: Piece, keys: Keys, speed: float) -> None:
    floor = GROUND - piece.height / 2
    if keys("up") | keys("space") and piece.y >= floor:
        piece.dy = -13
    piece.dy += 0.55
    piece.y = min(piece.y + piece.dy, floor)
    piece.x += _axis(keys, "left", "right") * 0.8 * _PACE * speed


def _flap(piece: Piece, keys: Keys, speed: float) -> None:
    piece.dy = -4.5 if keys("up") | keys("space") else min(piece.dy + 0.25, 6)
    piece.y += piece.dy
    piece.x += _axis(keys, "left", "right") * 0.6 * _PACE * speed


def _slither(piece: Piece, keys: Keys, speed: float) -> None:
    dx, dy = _axis(keys, "left", "right"), _axis(keys, "up", "down")
    if dx and not piece.dx:
        piece.dx, piece.dy = dx, 0
    elif dy and not piece.dy:
        piece.dx, piece.dy = 0, dy
    piece.advance(0.6 * _PACE * speed)
    piece.extend_trail()


@dataclass(frozen=True)
class Steering:
    words: str
    move: Callable[[Piece, Keys, float], None]
    start: tuple[float, float]
    # The side of the field that the player keeps to, toward which other things come.
    side: str
    hint: str

    def key_names(self) -> list[str]:
        asked: list[str] = []

        def note(key: str) -> bool:
            asked.append(key)
            return False

        self.move(Piece(0, 0), note, 0)
        return asked


SIDEWAYS = Steering("left|sideways|horizontal|slid", _slide, (WIDTH / 2, HEIGHT - 30), "bottom", "← → move")
UPRIGHT = Steering("up and|vertical|climb", _climb, (30, HEIGHT / 2), "left", "↑ ↓ move")
JUMPING = Steering("jump|hop|leap", _jump, (110, GROUND - 18), "left", "↑ jumps, ← → move")
FLAPPING = Steering("flap|fly|flie", _flap, (130, HEIGHT / 2), "left", "↑ flies, ← → move")
SLITHERING = Steering("slither|crawl", _slither, (WIDTH / 2, HEIGHT / 2), "bottom", "Arrows turn")
ANYWHERE = Steering(
    "left.*down|up.*right|walk|swim|anywhere|roam|explor|chas|dodg|navigat",
    _walk,
    (WIDTH / 2, HEIGHT - 50),
    "bottom",
    "Arrows move",
)


def steering_for(moves: str, name: str) -> Steering:
    known = (JUMPING, FLAPPING, SLITHERING, ANYWHERE, SIDEWAYS, UPRIGHT)
    named = (each for each in known if re.search(rf"\b({each.words})", moves, re.I))
    return next(named, SLITHERING if re.search("snake|worm", name, re.I) else SIDEWAYS)
