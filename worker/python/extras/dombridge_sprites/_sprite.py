"""The things of a game. A question about a sprite picks the pieces that the next action is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ._looks import Look, look_for
from ._motions import MOST_PIECES, Bouncing, Flying, Scene, in_scene, motion_for
from ._piece import Piece
from ._steering import Keys, steering_for

_RELOAD = 15
_SIDES = ("left", "right", "top", "bottom")


@dataclass
class Cast:
    """The sprites of one run, and what they did in this frame."""

    sprites: list["Sprite"] = field(default_factory=list)
    player: "Player | None" = None
    scene: Scene = field(default_factory=Scene)
    # A touch counts in the frame in which it begins.
    touching: set[tuple[Piece, object]] = field(default_factory=set)
    touched_before: set[tuple[Piece, object]] = field(default_factory=set)
    clicks: list[Piece] = field(default_factory=list)
    has_started: bool = False


cast = Cast()


class Sprite:
    """`count` like things. `speed` multiplies the usual pace of their motion."""

    def __new__(cls, name: str = "", motion: str = "", *_: Any, **__: Any) -> Any:
        return super().__new__(Shots if cls is Sprite and _is_fired(str(name), str(motion)) else cls)

    def __init__(self, name: str, motion: str = "", count: int | None = None, speed: float = 1) -> None:
        self._motion = motion_for(str(motion), str(name))
        count = self._motion.usual_count if count is None else count
        if not isinstance(count, int) or not 0 <= count <= MOST_PIECES:
            raise ValueError(f"count must be a whole number from 0 to {MOST_PIECES}, not {count!r}")
        if cast.has_started:
            raise RuntimeError("make each sprite before `while playing():`, and bring it back with respawn()")
        self.speed = self._first_speed = speed
        self._was_empty = False
        rival = cast.player if re.search("opponent|rival|computer", str(name)) else None
        self._look: Look = look_for(str(name)) if rival is None else rival._look
        self._count = count
        self._pieces: list[Piece] = []
        self._picked: list[Piece] = []
        self._met: dict[Piece, Piece] = {}
        cast.sprites.append(self)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a sprite has no {name!r}, and moves by itself; delete the lines that use it")

    def __len__(self) -> int:
        return sum(not piece.is_removed for piece in self._pieces)

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if not isinstance(speed, int | float) or not 0 <= speed <= 20:
            raise ValueError(f"speed must be a number from 0 to 20, where 1 is the usual pace, not {speed!r}")
        self._speed = speed

    def touches(self, other: "Sprite | str") -> bool:
        """`other` may be the sprite itself, for its tail, or `"edge"`, `"top"` and so on."""
        if isinstance(other, str) and (sides := _sides(other)):
            return self._pick(
                piece for piece in self._seen() if piece.edges() & sides and _begins(piece, other)
            )
        if not isinstance(other, Sprite):
            raise TypeError(f'touches takes a sprite, "edge" or a side such as "top", not {other!r}')
        if other is self:
            return self._pick(piece for piece in self._seen() if any(map(piece.overlaps, piece.tail()[2:])))
        theirs = other._seen()
        pairs = [(a, b) for a in self._seen() for b in theirs if a.overlaps(b) and _begins(a, b)]
        self._met.update(pairs)
        other._met.update((b, a) for a, b in pairs)
        other._pick(b for _, b in pairs)
        return self._pick(a for a, _ in pairs)

    def clicked(self) -> bool:
        return self._pick(piece for piece in self._seen() if any(map(piece.overlaps, cast.clicks)))

    def missed(self) -> bool:
        """Whether one has left the field. It comes again by itself."""
        return self._pick(piece for piece in self._pieces if piece.has_escaped)

    def remove(self) -> None:
        """When the last is gone, they all come again."""
        for piece in self._chosen():
            piece.is_removed = True

    def respawn(self) -> None:
        for piece in self._chosen():
            self._replace(piece)

    def bounce(self) -> None:
        for piece in self._chosen():
            if piece in self._met:
                piece.bounce_off(self._met[piece])
            else:
                piece.reflect(piece.edges())

    def grow(self) -> None:
        for piece in self._chosen():
            if piece.trail:
                piece.segments += 2
            elif max(piece.width, piece.height) < 3 * max(self._look.width, self._look.height):
                piece.width, piece.height = piece.width * 1.05, piece.height * 1.05

    def move(self) -> None:
        """It moves by itself. Models call this all the same."""

    def _seen(self) -> list[Piece]:
        return [piece for piece in self._pieces if piece.is_seen()]

    def _pick(self, pieces: Iterable[Piece]) -> bool:
        found = list(dict.fromkeys(pieces))
        self._picked = found or self._picked
        return bool(found)

    def _chosen(self) -> list[Piece]:
        return self._picked or self._pieces

    def _new_piece(self, index: int = 0) -> Piece:
        sides = self._look.width, self._look.height
        # A flat thing faces the way that the game runs.
        width, height = sorted(sides) if cast.scene.runs_across else sides
        return Piece(width, height, index=index)

    def _start(self) -> None:
        self._motion = in_scene(self._motion, cast.scene)
        count = min(self._count, self._motion.room(self._new_piece(), cast.scene))
        self._pieces = [self._new_piece(index) for index in range(count)]
        for piece in self._pieces:
            self._motion.place(piece, count, cast.scene)
        if isinstance(self._motion, Bouncing):
            cast.scene.balls = self._pieces

    def _replace(self, piece: Piece) -> None:
        piece.is_removed = piece.has_escaped = False
        self._motion.replace(piece, self._pieces, cast.scene)

    def _step(self, keys: Keys, haste: float) -> None:
        # One frame stays empty, so that every rule can see `len` be 0.
        if self._was_empty and not len(self):
            self._start()
        self._was_empty = not len(self)
        present = [piece for piece in self._pieces if not piece.is_removed]
        for piece in self._pieces:
            if piece.has_escaped and not piece.is_removed:
                self._replace(piece)
            piece.has_escaped = False
        self._motion.move(present, self._motion.pace * self.speed * haste, cast.scene)


class Player(Sprite):
    """The sprite that the keys move. A second one is played by the computer."""

    def __new__(cls, name: str, moves: str = "", speed: float = 1) -> Any:
        return super().__new__(cls) if cast.player is None else Sprite(name, "defending", speed=speed)

    def __init__(self, name: str, moves: str = "", speed: float = 1) -> None:
        super().__init__(moves if moves == "paddle" else name, speed=speed)
        self._steering = steering_for(str(moves), str(name))
        self._shoots = bool(re.search("shoot|fires|firing", str(moves)))
        cast.player = self

    @property
    def body(self) -> "Player":
        """For `snake.touches(snake.body)`."""
        return self

    tail = body

    def clicked(self) -> NoReturn:
        raise TypeError("a player is moved by keys, not clicked; to shoot, add Sprite('bullet', 'fired')")

    def _start(self) -> None:
        self._pieces = [self._new_piece()]
        self._replace(self._pieces[0])

    def _replace(self, piece: Piece) -> None:
        piece.x, piece.y = self._steering.start
        piece.is_removed, piece.dx, piece.dy = False, 0, 0
        piece.trail.clear()

    def _step(self, keys: Keys, haste: float) -> None:
        for piece in self._pieces:
            if piece.is_removed:
                self._replace(piece)
            self._steering.move(piece, keys, self.speed)
            piece.stay_inside()


class Shots(Sprite):
    """Space fires them from the player, away from its side. Each ends at what it touches."""

    _reload = 0

    def _start(self) -> None:
        self._pieces, self._motion = [], Flying()

    def _replace(self, piece: Piece) -> None:
        piece.is_removed = True

    def _step(self, keys: Keys, haste: float) -> None:
        self._pieces = [piece for piece in self._seen() if piece not in self._met]
        self._reload -= 1
        if keys("space") and self._reload <= 0:
            shot, gun = self._new_piece(), cast.scene.player
            shot.dx, shot.dy = (1, 0) if cast.scene.runs_across else (0, -1)
            # Clear of the player, whom a rule may ask about.
            shot.x, shot.y = gun.x + shot.dx * gun.width, gun.y + shot.dy * gun.height
            self._pieces.append(shot)
            self._reload = _RELOAD
        self._motion.move(self._pieces, self._motion.pace * self.speed, cast.scene)


def _is_fired(name: str, motion: str) -> bool:
    if cast.player is None:
        return False
    is_ammunition = (
        cast.player._shoots
        and re.search("bullet|shot|laser|missile|arrow", name)
        and not re.search("fall|chas", motion)
    )
    return bool(is_ammunition or re.search(r"\b(fired|shot|thrown)", motion))


def _sides(word: str) -> set[str]:
    if re.fullmatch("(edge|wall|border|side)s?", word):
        return set(_SIDES)
    return {"bottom"} if word in ("ground", "floor") else {word} & set(_SIDES)


def _begins(piece: Piece, other: object) -> bool:
    cast.touching.add((piece, other))
    return (piece, other) not in cast.touched_before
