"""Prints the entries of the package that it can import, in a terminal or in a page. See entries.mjs."""

import __future__

import collections.abc
import dis
import inspect
import json
import sys
import types
import typing
from pathlib import Path

import dombridge
import pyground

entries = {}


def is_ours(kind):
    return isinstance(kind, type) and kind.__module__.startswith("dombridge")


def add_value(path, value, with_types=False):
    entries.setdefault(path, {})
    if isinstance(value, types.ModuleType):
        for name in value.__all__:
            add_value(f"{path} {name}", getattr(value, name))
    elif inspect.isfunction(value):
        add_function(path, value, with_types)
    elif is_ours(value) or is_ours(type(value)):
        add_members(path, value if isinstance(value, type) else type(value), with_types)


def add_members(path, kind, with_types):
    for base in filter(is_ours, reversed(kind.__mro__)):
        members = dict(vars(base))
        if inspect.isfunction(start := members.get("__init__")):
            stored = (each.argval for each in dis.get_instructions(start) if each.opname == "STORE_ATTR")
            members |= dict.fromkeys(stored)
        for name, member in (dict.fromkeys(inspect.get_annotations(base)) | members).items():
            if not name.startswith("_"):
                add_value(f"{path} {name}", member, with_types)


def add_function(path, function, with_types):
    parameters = inspect.signature(function).parameters.values()
    parameters = [each for each in parameters if each.name not in ("self", "_")]
    for position, each in enumerate(parameters):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind)
        entry = entries[f"{path} ({stars or each.name})"] = {}
        if each.kind <= each.VAR_POSITIONAL:
            entry["position"] = position
        if each.default is not each.empty:
            entry["default"] = repr(each.default)
        elif not stars:
            entry["required"] = True
    if with_types:
        for name, hint in typing.get_type_hints(function).items():
            add_type(f"{path} ->" if name == "return" else f"{path} ({name})", hint)
        return
    result = function.__annotations__.get("return")
    for kind in (result, *typing.get_args(result)):
        if is_ours(kind) and kind is not dombridge.Record:
            add_value(f"{path} ->", kind)


def add_type(path, hint):
    names = entries.setdefault(path, {}).setdefault("types", [])
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        for part in parts:
            add_type(path, part)
    elif origin is typing.Literal:
        names += map(repr, parts)
    elif origin in (list, collections.abc.Sequence, collections.abc.Iterable):
        names.append("list")
        add_type(f"{path} []", parts[0])
    elif is_ours(hint):
        names.append("record")
        for name, field in typing.get_type_hints(hint, vars(stub)).items():
            add_type(f"{path} {name}", field)
            if name in getattr(hint, "__required_keys__", ()):
                entries[f"{path} {name}"]["required"] = True
    else:
        names.append("None" if hint is types.NoneType else (origin or hint).__name__)


add_value("dombridge", dombridge)
entries |= {f"pyground {name}": {} for name in pyground.__all__}
if sys.platform != "emscripten":
    # Only the stubs have the fields of results.
    stub = sys.modules["dombridge._stub"] = types.ModuleType("dombridge._stub")
    stub.__package__ = "dombridge"
    source = Path(dombridge.__file__).with_name("_tools.pyi").read_text()
    exec(compile(source, "_tools.pyi", "exec", __future__.annotations.compiler_flag), vars(stub))
    for name in ("Dom", "Storage", "Clipboard", "Geolocation"):
        add_value(f"stub {name}", getattr(stub, name), with_types=True)
    add_type("stub ErrorCode", stub.ErrorCode)
print(json.dumps(entries))
