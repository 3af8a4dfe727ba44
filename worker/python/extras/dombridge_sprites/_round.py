"""Takes the cast through one round, frame by frame. It knows no canvas and no clock."""

from ._motions import Bouncing, Passing, Scene
from ._piece import Piece
from ._sprite import Shots, Sprite, cast
from ._steering import ANYWHERE, SIDEWAYS, UPRIGHT, Keys, Steering

# A round gets half as fast again over this many frames.
_FRAMES_TO_FULL_HASTE = 90 * 60


def _others() -> list[Sprite]:
    return [sprite for sprite in cast.sprites if sprite is not cast.player]


def _within_reach(steering: Steering) -> Steering:
    """A player who could never meet one of the sprites gets all four arrows."""
    motions = [sprite._motion for sprite in _others()]
    if _is_armed() or any(isinstance(motion, Bouncing) for motion in motions):
        return steering
    comes = [isinstance(motion, Passing) and motion.reaches(steering.side) for motion in motions]
    return ANYWHERE if steering in (SIDEWAYS, UPRIGHT) and not all(comes) else steering


def start() -> None:
    for sprite in cast.sprites:
        if cast.has_started:
            sprite.speed = sprite._first_speed
        else:
            sprite._first_speed = sprite.speed
    cast.scene, cast.has_started = Scene(), True
    if (player := cast.player) is not None:
        if player._shoots and not _is_armed():
            raise RuntimeError(
                "the player has nothing to shoot; add Sprite('bullet', 'fired') and a rule for it"
            )
        cast.scene.steering = player._steering = _within_reach(player._steering)
        player._start()
        cast.scene.player = player._pieces[0]
    for sprite in _others():
        sprite._start()


def step(keys: Keys, clicks: list[tuple[float, float]], frame: int) -> None:
    cast.touched_before, cast.touching = cast.touching, set()
    cast.clicks = [Piece(24, 24, x, y) for x, y in clicks]
    for sprite in cast.sprites:
        sprite._step(keys, 1 + min(frame / _FRAMES_TO_FULL_HASTE, 1) / 2)
        sprite._picked, sprite._met = [], {}


def _is_armed() -> bool:
    return any(isinstance(sprite, Shots) for sprite in cast.sprites)


def keys() -> list[str]:
    return [] if cast.player is None else cast.player._steering.key_names() + ["space"] * _is_armed()


def hint() -> str:
    return (
        "Click to play"
        if cast.player is None
        else cast.player._steering.hint + ", Space shoots" * _is_armed()
    )
