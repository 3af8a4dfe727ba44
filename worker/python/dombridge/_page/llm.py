"""Language models: `m = await llm.load()`, then `m.chat`, `m.stream` and `m.act`."""

from collections.abc import Sequence
from typing import Any

from .._record import Record
from . import calls
from .llm_model import Model

__all__ = ["Model", "delete", "list", "load"]


async def load(name: str = "default") -> Model:
    """Makes a model ready. The first time, that takes a download."""
    loaded = await calls.call("llm.load", {"name": name})
    return Model(name, loaded.device, loaded.context)


async def list() -> Sequence[Record[Any]]:
    """A record `{name, title, size, cached}` for each model that has a name or is in the cache."""
    models: Sequence[Record[Any]] = await calls.call("llm.list", {})
    return models


async def delete(name: str) -> bool:
    """Takes a model out of the browser's cache. Returns whether it was there."""
    return bool(await calls.call("llm.delete", {"name": name}))
