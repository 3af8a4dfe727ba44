"""Sprites that move and draw themselves, so that a game's program holds only its cast and its rules."""

from ._game import game_over, playing
from ._sprite import Player, Sprite

__all__ = ["Player", "Sprite", "game_over", "playing"]
