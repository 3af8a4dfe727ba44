"""What a sprite looks like, from its name."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

_SIZE = 36
_EMOJI = (range(0x1F300, 0x1F650), range(0x1F680, 0x1F6D0), range(0x1F90C, 0x1FA00), range(0x1FA70, 0x1FAF9))
# Words that games use and Unicode does not, or not for the thing that is meant.
_USUAL = {
    "🚀": "spaceship ship spacecraft",
    "🦖": "dino dinosaur",
    "🪨": "asteroid meteor stone boulder",
    "🍎": "fruit food",
    "🚘": "car",
    "🙂": "player character hero person",
    "🚧": "obstacle hurdle barrier",
    "👾": "alien invader enemy monster",
    "🏹": "archer",
    "🤿": "diver",
    "⭐": "star",
    "💎": "gem treasure",
}
_SHAPES = {
    "paddle racket bar platform": ("box", 96, 16, "#e8ecf4"),
    "brick block tile": ("box", 66, 22, "#ef6f4c"),
    "pipe pillar tower wall": ("box", 56, 190, "#4fb948"),
    "ball puck": ("disc", 18, 18, "#ffffff"),
    "shot bullet laser missile dot pellet": ("disc", 12, 12, "#ffe066"),
}


@dataclass(frozen=True)
class Look:
    """`kind` is `box`, `disc`, or `sign`, which shows its emoji or else its name."""

    kind: str
    width: float
    height: float
    colour: str
    name: str = ""
    emoji: str = ""


@cache
def _emoji_names() -> list[tuple[list[str], str]]:
    named = (
        (unicodedata.name(chr(code), "").lower().split(), chr(code)) for block in _EMOJI for code in block
    )
    return sorted((each for each in named if each[0]), key=lambda each: len(each[0]))


def _emoji(word: str) -> str:
    usual = (emoji for emoji, words in _USUAL.items() if word in words.split())
    ending = (emoji for words, emoji in _emoji_names() if words[-1] == word)
    starting = (emoji for words, emoji in _emoji_names() if words[0] == word)
    return next(usual, "") or next(ending, "") or next(starting, "")


def look_for(name: str) -> Look:
    if name and ord(name[0]) > 0x2000:
        return Look("sign", _SIZE, _SIZE, "#5b7cfa", name, name)
    # The last word of a name is its noun.
    for word in reversed(re.findall("[a-z]+", name.lower())):
        for form in (word, word.removesuffix("s"), word.removesuffix("es")):
            if shape := next((shape for words, shape in _SHAPES.items() if form in words.split()), None):
                return Look(*shape)
            if emoji := _emoji(form):
                return Look("sign", _SIZE, _SIZE, "#5b7cfa", name, emoji)
    return Look("sign", _SIZE, _SIZE, "#5b7cfa", name)
