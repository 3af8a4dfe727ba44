"""Imported before the memory snapshot is taken, so that later starts have all this for free."""

import contextlib
import dataclasses
import datetime
import importlib
import math
import string
import textwrap

from . import entry, failure

__all__ = ["dataclasses", "datetime", "entry", "math", "string", "textwrap"]

importlib.import_module("pyground")
# Each run calls this, and the first call imports `importlib.metadata`.
importlib.invalidate_caches()
# The first traceback imports several large modules.
with contextlib.suppress(Exception):
    failure.describe(NameError("name 'x' is not defined", name="x"))
