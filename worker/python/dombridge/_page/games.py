"""Forgives a game what its author has guessed: names without an import, and loops that do not wait."""

import ast
import builtins
import importlib
import sys
from typing import Any

from .._tools import Dom
from . import controls, game_loops
from .commands import USUAL_MEMBERS
from .key_names import CODES

# A name is taken for ours where the program uses one of its members.
_MEMBERS = {
    "ctx": USUAL_MEMBERS,
    "canvas": {"width", "height", "getContext"},
    "keyboard": {"is_pressed", "next_event"},
    "pointer": {"x", "y", "buttons", "next_event"},
}
_LIBRARIES = {"pygame", "dombridge_sprites"}
_MODULES = {"asyncio", "math", "random", "sys", "time"}

# What `builtins` has from here. A program's own name hides it, and it is none of the variables.
_lent: dict[str, object] = {}


class _Survey:
    """What a program reads, binds and imports, whatever the scope."""

    def __init__(self, tree: ast.Module) -> None:
        self.read: set[str] = set()
        self.bound: set[str] = set()
        self.called: set[str] = set()
        self.members: dict[str, set[str]] = {}
        self.modules: set[str] = set()
        self.texts: list[str] = []
        for node in ast.walk(tree):
            self._note(node)

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, context):
                (self.read if isinstance(context, ast.Load) else self.bound).add(name)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self.bound.add(name)
            case ast.Attribute(ast.Name(name), member):
                self.members.setdefault(name, set()).add(member)
            case ast.Call(ast.Name(name), [_, *_]):
                self.called.add(name)
            case ast.Constant(str(text)):
                self.texts.append(text)
            case ast.ImportFrom("dombridge" | "pyground", aliases):
                self.members.setdefault("dombridge", set()).update(alias.name for alias in aliases)
            case ast.ImportFrom(module, aliases):
                self.modules.add((module or "").partition(".")[0])
                self.bound.update(alias.asname or alias.name for alias in aliases)
            case ast.Import(aliases):
                self.modules.update(alias.name.partition(".")[0] for alias in aliases)

    def uses(self, name: str) -> set[str]:
        return self.members.get(name, set())


def prepare(tree: ast.Module, namespace: dict[str, Any]) -> None:
    """Comes before each run, and changes the tree only of a program that uses the canvas."""
    survey = _Survey(tree)
    package = sys.modules["dombridge"]
    free = survey.read - survey.bound

    def is_ours(name: str) -> bool:
        ours = getattr(package, name)
        if name in survey.uses("dombridge") | survey.uses("pyground"):
            return True
        # No other `ctx` has such members, whatever it was assigned from.
        unclaimed = name == "ctx" or (name in free and namespace.get(name, ours) is ours)
        return unclaimed and bool(survey.uses(name) & _MEMBERS[name])

    libraries = _LIBRARIES & (survey.modules | survey.members.keys())
    is_game = any(map(is_ours, _MEMBERS)) or bool(libraries)
    names = free & {"ctx", "keyboard"} - survey.members.keys()
    if is_game:
        names = survey.read & {*_MODULES, "ctx", "canvas", "keyboard"} | free & {"pointer"}
    if "dom" in free and survey.uses("dom") & {*vars(Dom), "events"}:
        names.add("dom")
    if "display" in free & survey.called:
        names.add("display")

    # A program that goes on from earlier runs may call their functions, which need what they were lent.
    if not any(getattr(namespace.get(name), "__module__", None) == "__main__" for name in free):
        _take_back()
    for name in names:
        _lend(name, importlib.import_module(name) if name in _MODULES else getattr(package, name))
    if is_game:
        _import_our_keyboard(tree)
    if "next_event" in survey.uses("keyboard"):
        controls.expect(text for text in survey.texts if text in CODES)
    if is_game or "turtle" in survey.modules:
        game_loops.pace(tree, forgive_sleeps=is_game)


def _lend(name: str, value: object) -> None:
    if vars(builtins).setdefault(name, value) is value:
        _lent[name] = value


def _take_back() -> None:
    for name, value in _lent.items():
        if vars(builtins).get(name) is value:
            delattr(builtins, name)
    _lent.clear()


def _import_our_keyboard(tree: ast.Module) -> None:
    """PyPI's `keyboard` has an `is_pressed` too, and cannot work in a page."""
    for index, statement in enumerate(tree.body):
        match statement:
            case ast.Import([ast.alias("keyboard")] as aliases):
                tree.body[index] = ast.copy_location(ast.ImportFrom("dombridge", aliases, 0), statement)
