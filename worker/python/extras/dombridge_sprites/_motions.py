"""How sprites move by themselves."""

import math
import random
import re
from dataclasses import dataclass, field

from ._piece import GROUND, HEIGHT, WIDTH, Piece
from ._steering import ANYWHERE, FLAPPING, JUMPING, SIDEWAYS, UPRIGHT, Steering

_SAFE_DISTANCE = 150
MOST_PIECES = 100


@dataclass
class Scene:
    """What a motion knows of the other sprites."""

    player: Piece = field(default_factory=lambda: Piece(0, 0, WIDTH / 2, HEIGHT))
    steering: Steering = ANYWHERE
    balls: list[Piece] = field(default_factory=list)

    @property
    def runs_across(self) -> bool:
        return self.steering.side == "left"


class Motion:
    """Lies still, somewhere clear of the player."""

    words = "scatter|still|static|stationary|random|hid|appear|pop|collect|eat"
    pace = 0.0
    usual_count = 5

    def room(self, piece: Piece, scene: Scene) -> int:
        """How many fit on the field."""
        return MOST_PIECES

    def place(self, piece: Piece, count: int, scene: Scene) -> None:
        piece.x, piece.y = scene.player.x, scene.player.y
        while piece.distance_to(scene.player) < _SAFE_DISTANCE:
            piece.scatter()
            if scene.steering is JUMPING:
                piece.y = random.uniform(GROUND - 150, GROUND - 20)
        piece.head(random.uniform(0, math.tau))

    def move(self, pieces: list[Piece], distance: float, scene: Scene) -> None:
        for piece in pieces:
            self.move_one(piece, distance, scene)

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        """It stays."""

    def replace(self, piece: Piece, others: list[Piece], scene: Scene) -> None:
        self.place(piece, len(others), scene)


class Passing(Motion):
    """Crosses the field in a line, one after the other, and then comes again."""

    pace = 3.0
    usual_count = 4
    _LEAST_GAP = 90

    def __init__(self, words: str, heading: tuple[int, int] | None = None) -> None:
        self.words, self._heading = words, heading

    def reaches(self, side: str) -> bool:
        return self._heading is None or side == "bottom"

    def _gap(self, count: int, scene: Scene) -> float:
        # A jump or a flight needs room between two hurdles.
        needs_room = scene.runs_across and scene.steering is not UPRIGHT
        return max(HEIGHT / count, 280 if needs_room else self._LEAST_GAP) * random.uniform(1, 1.3)

    def _queue(self, piece: Piece, behind: float, scene: Scene) -> None:
        piece.scatter()
        piece.dx, piece.dy = self._heading or ((-1, 0) if scene.runs_across else (0, 1))
        if piece.dy:
            piece.y = HEIGHT / 2 - piece.dy * (HEIGHT / 2 + behind)
            return
        piece.x = WIDTH / 2 - piece.dx * (WIDTH / 2 + behind)
        if piece.height > HEIGHT / 3:
            piece.y = random.choice((piece.height / 2, HEIGHT - piece.height / 2))
        elif scene.steering is JUMPING:
            piece.y = GROUND - piece.height / 2

    def place(self, piece: Piece, count: int, scene: Scene) -> None:
        self._queue(piece, (piece.index + 0.2) * self._gap(count, scene) / 1.3 - 40, scene)

    def replace(self, piece: Piece, others: list[Piece], scene: Scene) -> None:
        last = min((_progress(other) for other in others if not (other.dx and other.dy)), default=0)
        self._queue(piece, max(30, self._gap(len(others), scene) - last), scene)

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        piece.advance(distance * (1.4 if piece.dx else 0.8))
        is_gone = _progress(piece) > (WIDTH if piece.dx else HEIGHT) + 30
        # A bounce has turned it off its line.
        piece.has_escaped = not piece.is_seen() if piece.dx and piece.dy else is_gone


def _progress(piece: Piece) -> float:
    """How far it has come from the side where it enters."""
    if piece.dx:
        return WIDTH / 2 + piece.dx * (piece.x - WIDTH / 2)
    return HEIGHT / 2 + piece.dy * (piece.y - HEIGHT / 2)


class Crossing(Motion):
    """Each has a lane of its own."""

    words = "cross|horizontal|left|sideways"
    pace = 2.5

    def place(self, piece: Piece, count: int, scene: Scene) -> None:
        piece.x, piece.y = random.uniform(0, WIDTH), 70 + (HEIGHT - 180) * (piece.index + 0.5) / count
        piece.dx, piece.dy = (-1) ** piece.index * random.uniform(0.7, 1.3), 0
        if piece.distance_to(scene.player) < _SAFE_DISTANCE:
            piece.x += WIDTH / 2

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        piece.x = (piece.x + piece.dx * distance) % WIDTH


class Roaming(Motion):
    words = "roam|wander|swim|float|drift|moving|anywhere"
    pace = 1.8

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        if random.random() < 0.005:
            piece.head(random.uniform(0, math.tau))
        piece.reflect(piece.edges())
        piece.advance(distance)


class Chasing(Motion):
    words = "chas|follow|hunt"
    usual_count = 1
    pace = 1.5

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        # Each aims a little differently, or they would all become one.
        piece.head(piece.angle_to(scene.player) + 0.6 * math.sin(piece.index * 2))
        piece.advance(distance)


class Fleeing(Roaming):
    words = "flee|escap|away"
    usual_count = 1
    pace = 2.5

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        if piece.distance_to(scene.player) < _SAFE_DISTANCE:
            piece.head(scene.player.angle_to(piece))
        super().move_one(piece, distance, scene)


class Bouncing(Motion):
    """Every side sends it back, but the one that a player guards."""

    words = r"bounc|ball\b|puck"
    pace = 4.0
    usual_count = 1

    def place(self, piece: Piece, count: int, scene: Scene) -> None:
        piece.x, piece.y = WIDTH / 2, HEIGHT / 2
        piece.head(
            (0 if scene.runs_across else -math.pi / 2) + random.choice((-1, 1)) * random.uniform(0.4, 0.8)
        )

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        open_sides = {scene.steering.side} if scene.steering in (SIDEWAYS, UPRIGHT) else set()
        piece.reflect(piece.edges() - open_sides)
        piece.advance(distance)
        piece.has_escaped = not piece.is_seen()


class Defending(Motion):
    """Stands across from the player, and goes after the ball."""

    words = "defend|guard|block|\\w*paddle"
    pace = 2.6
    usual_count = 1

    def place(self, piece: Piece, count: int, scene: Scene) -> None:
        piece.x, piece.y = (WIDTH - 30, HEIGHT / 2) if scene.runs_across else (WIDTH / 2, 50)

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        aim = min(scene.balls, key=piece.distance_to, default=scene.player)
        if scene.runs_across:
            piece.y += max(-distance, min(distance, aim.y - piece.y))
        else:
            piece.x += max(-distance, min(distance, aim.x - piece.x))


class LinedUp(Motion):
    words = "line|row|grid|stack|break|brick"
    usual_count = 24

    def _grid(self, piece: Piece, scene: Scene) -> tuple[int, int]:
        """The columns and rows that fit in the far half."""
        if scene.runs_across:
            return min(8, int((HEIGHT - 40) // (piece.height + 10))), int(WIDTH / 2 // (piece.width + 8))
        return 8, int(HEIGHT / 2 // (piece.height + 8))

    def room(self, piece: Piece, scene: Scene) -> int:
        return math.prod(self._grid(piece, scene))

    def place(self, piece: Piece, count: int, scene: Scene) -> None:
        columns, _ = self._grid(piece, scene)
        row, column = divmod(piece.index, columns)
        from_middle = column - (min(count, columns) - 1) / 2
        along, deep = (piece.height, piece.width) if scene.runs_across else (piece.width, piece.height)
        across, back = from_middle * (along + 10), 60 + row * (deep + 8)
        piece.x, piece.y = (
            (WIDTH - back, HEIGHT / 2 + across) if scene.runs_across else (WIDTH / 2 + across, back)
        )
        piece.dx = 1


class Marching(LinedUp):
    """Sways as one, and comes a step down at each side."""

    words = "march|invad|advanc|attack"
    pace = 1.5

    def move(self, pieces: list[Piece], distance: float, scene: Scene) -> None:
        turns = any(("right" if piece.dx > 0 else "left") in piece.edges() for piece in pieces)
        for piece in pieces:
            if turns:
                piece.dx, piece.y = -piece.dx, piece.y + 24
            piece.x += piece.dx * distance
            piece.has_escaped = piece.y > HEIGHT


class Flying(Motion):
    """A shot."""

    pace = 9.0

    def move_one(self, piece: Piece, distance: float, scene: Scene) -> None:
        piece.advance(distance)


ONCOMING = Passing("oncoming")
_DOWN, _UP = (0, 1), (0, -1)
_MANNERS = (LinedUp(), Bouncing(), Chasing(), Fleeing(), Marching(), Defending(), Crossing(), Motion())
# A direction counts only where no word names a manner, as one does in "bouncing up and down".
_KNOWN = (
    ONCOMING,
    Passing("fall|drop|rain", _DOWN),
    Passing("ris", _UP),
    *_MANNERS,
    Passing("down", _DOWN),
    Passing("up", _UP),
    Roaming(),
)


def in_scene(motion: Motion, scene: Scene) -> Motion:
    """Where the player jumps or flies, the world scrolls, and what crosses it comes from ahead."""
    return ONCOMING if isinstance(motion, Crossing) and scene.steering in (JUMPING, FLAPPING) else motion


def motion_for(words: str, name: str) -> Motion:
    """Where the words name no motion, a ball bounces and bricks line up."""
    named = (each for text in (words, name) for each in _KNOWN if re.search(rf"\b({each.words})", text, re.I))
    return next(named, ONCOMING)
