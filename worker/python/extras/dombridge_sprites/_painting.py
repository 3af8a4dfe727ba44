"""Draws a frame."""

import math
from functools import cache

from dombridge import ctx

from ._looks import Look
from ._piece import GROUND, HEIGHT, WIDTH, Piece
from ._sprite import cast
from ._steering import JUMPING

_UNASSIGNED = "\U0001ffff"


def _box(colour: str, x: float, y: float, width: float, height: float) -> None:
    ctx.fillStyle = colour
    ctx.fillRect(x - width / 2, y - height / 2, width, height)


def _text(text: str, x: float, y: float, size: float, align: str = "center") -> None:
    ctx.fillStyle, ctx.font, ctx.textAlign = "#ffffff", f"{size}px sans-serif", align
    ctx.fillText(text, x, y)


@cache
def _has_glyph(emoji: str) -> bool:
    return bool(emoji) and ctx.measureText(emoji).width != ctx.measureText(_UNASSIGNED).width


def _piece(piece: Piece, look: Look, faces_right: bool) -> None:
    for segment in piece.tail():
        _box("#6fcf57", segment.x, segment.y, segment.width - 4, segment.height - 4)
    if look.kind == "disc":
        ctx.fillStyle = look.colour
        ctx.beginPath()
        ctx.arc(piece.x, piece.y, piece.width / 2, 0, math.tau)
        ctx.fill()
    elif _has_glyph(look.emoji):
        ctx.save()
        ctx.translate(piece.x, piece.y + 2)
        # Most emoji face left.
        ctx.scale(-1 if piece.dx > 0 or faces_right else 1, 1)
        _text(look.emoji, 0, 0, round(piece.height * 0.9))
        ctx.restore()
    else:
        _box(look.colour, piece.x, piece.y, piece.width, piece.height)
        _text(look.name, piece.x, piece.y, 12)


def paint(scores: str, seconds: int, banner: list[str]) -> None:
    ctx.textBaseline = "middle"
    _box("#16213e", WIDTH / 2, HEIGHT / 2, WIDTH, HEIGHT)
    if cast.scene.steering is JUMPING:
        _box("#7a5c3a", WIDTH / 2, (HEIGHT + GROUND) / 2, WIDTH, HEIGHT - GROUND)
    for sprite in reversed(cast.sprites):
        for piece in sprite._seen():
            _piece(piece, sprite._look, sprite is cast.player and cast.scene.runs_across)
    _text(scores, 12, 20, 22, "left")
    _text(f"{seconds} s", WIDTH - 12, 20, 22, "right")
    for row, line in enumerate(banner):
        y = HEIGHT * 0.36 + row * 36
        _box("#00000070", WIDTH / 2, y, WIDTH, 36)
        _text(line, WIDTH / 2, y, 24)
