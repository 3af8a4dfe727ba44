"""One body on the field. Lengths are pixels, and times are frames."""

import math
import random
from dataclasses import dataclass, field

WIDTH, HEIGHT = 640, 400
GROUND = HEIGHT - 30


@dataclass(eq=False)
class Piece:
    """`x` and `y` are its middle, and `dx` and `dy` its heading."""

    width: float
    height: float
    x: float = 0
    y: float = 0
    dx: float = 0
    dy: float = 0
    # Its place among its like, which spreads them out.
    index: int = 0
    is_removed: bool = False
    has_escaped: bool = False
    segments: int = 0
    trail: list[tuple[float, float]] = field(default_factory=list)

    def advance(self, distance: float) -> None:
        self.x += self.dx * distance
        self.y += self.dy * distance

    def head(self, angle: float) -> None:
        self.dx, self.dy = math.cos(angle), math.sin(angle)

    def angle_to(self, other: "Piece") -> float:
        return math.atan2(other.y - self.y, other.x - self.x)

    def distance_to(self, other: "Piece") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)

    def overlaps(self, other: "Piece") -> bool:
        """A picture does not fill its corners, so a graze does not count."""
        reach_x, reach_y = (self.width + other.width) / 2 - 6, (self.height + other.height) / 2 - 6
        return abs(self.x - other.x) < reach_x and abs(self.y - other.y) < reach_y

    def edges(self) -> set[str]:
        """The sides of the field that it has reached, and is not leaving."""
        reached = {
            "left": self.x <= self.width / 2 and self.dx <= 0,
            "right": self.x >= WIDTH - self.width / 2 and self.dx >= 0,
            "top": self.y <= self.height / 2 and self.dy <= 0,
            "bottom": self.y >= HEIGHT - self.height / 2 and self.dy >= 0,
        }
        return {side for side, is_reached in reached.items() if is_reached}

    def is_seen(self) -> bool:
        is_across = abs(self.x - WIDTH / 2) < (WIDTH + self.width) / 2
        return is_across and abs(self.y - HEIGHT / 2) < (HEIGHT + self.height) / 2 and not self.is_removed

    def stay_inside(self) -> None:
        self.x = min(max(self.x, self.width / 2), WIDTH - self.width / 2)
        self.y = min(max(self.y, self.height / 2), HEIGHT - self.height / 2)

    def reflect(self, sides: set[str]) -> None:
        if sides & {"left", "right"}:
            self.dx = math.copysign(self.dx, WIDTH / 2 - self.x)
        if sides & {"top", "bottom"}:
            self.dy = math.copysign(self.dy, HEIGHT / 2 - self.y)

    def bounce_off(self, other: "Piece") -> None:
        """The further from the other's middle it hits, the flatter it leaves."""
        along_x = (self.x - other.x) / (self.width + other.width) * 2
        along_y = (self.y - other.y) / (self.height + other.height) * 2
        is_flat = other.width > other.height or (other.width == other.height and abs(along_y) > abs(along_x))
        slant = (along_x if is_flat else along_y) + random.uniform(-0.1, 0.1)
        away = math.copysign(math.cos(slant), along_y if is_flat else along_x)
        self.dx, self.dy = (math.sin(slant), away) if is_flat else (away, math.sin(slant))

    def scatter(self) -> None:
        self.x, self.y = random.uniform(30, WIDTH - 30), random.uniform(50, HEIGHT - 30)

    def tail(self) -> list["Piece"]:
        """A segment stands where the head was six frames before the segment in front of it."""
        return [Piece(20, 20, x, y) for x, y in self.trail[::-6][1:]]

    def extend_trail(self) -> None:
        self.trail.append((self.x, self.y))
        del self.trail[: -6 * self.segments - 1]
