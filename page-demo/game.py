"""A model writes a game and calls show_modal. If that goes wrong twice, Snake opens and says why."""

import ast
import asyncio
import json
import re

from dombridge import DomError, dom, llm

INSTRUCTIONS = """\
You write small, complete games in Python. Reply with one call of the tool show_modal, as JSON:
{"tool": "show_modal", "arguments": {"title": "...", "code": "..."}}

There is no pygame, turtle or tkinter. `ctx` is an HTML canvas 2D context of 640x400 pixels.
Key names are ArrowLeft, ArrowRight, ArrowUp, ArrowDown and Space. Show a score, and start again
after a game over. Keep the code under 80 lines and build it like this:

import asyncio, random
from dombridge import ctx, keyboard

x = 300
while True:
    if keyboard.is_pressed("ArrowLeft"):
        x -= 6
    ctx.fillStyle = "#111"
    ctx.fillRect(0, 0, 640, 400)
    ctx.fillStyle = "#fff"
    ctx.fillRect(x, 380, 60, 10)
    ctx.fillText(f"x = {x}", 10, 20)
    await asyncio.sleep(1 / 30)
"""
TEXT = {"type": "string"}
ARGUMENTS = {"title": TEXT, "code": TEXT}
CALL = {
    "type": "object",
    "properties": {
        "tool": {"const": "show_modal"},
        "arguments": {"type": "object", "properties": ARGUMENTS, "required": list(ARGUMENTS)},
    },
    "required": ["tool", "arguments"],
}
# Long enough for the modal's own Python to start on a slow device.
START_SECONDS = 20
MAX_TOKENS = 2000


class Unplayable(Exception):
    """Why the model's reply is no game."""


async def report(stage: str, text: str) -> None:
    await dom.remove_class("#stages li", "current")
    await dom.add_class(f"#stage-{stage}", "current")
    await dom.set_text("#status", text)


def code_so_far(reply: str) -> str:
    """The `code` argument of a call that is still being written, or else the reply as it is."""
    found = re.search(r'"code"\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)', reply)
    return str(json.loads(f'"{found[1]}"', strict=False)) if found else reply


def read_call(reply: str, is_cut: bool) -> tuple[str, str]:
    """The title and the code. An endpoint may ignore the schema, so nothing is taken for granted."""
    if is_cut:
        raise Unplayable(f"The model's reply was too long, and was cut at {MAX_TOKENS} tokens.")
    if "{" not in reply:
        raise Unplayable("The model made no tool call.")
    try:
        call, _ = json.JSONDecoder(strict=False).raw_decode(reply, reply.index("{"))
    except ValueError:
        raise Unplayable("The model made no tool call that is whole and valid JSON.") from None
    tool, arguments = call.get("tool") or call.get("name"), call.get("arguments")
    if not tool:
        raise Unplayable("The model made no tool call.")
    if tool != "show_modal":
        raise Unplayable(f"The model called the wrong tool: {tool} instead of show_modal.")
    code = arguments.get("code") if isinstance(arguments, dict) else None
    if not (isinstance(code, str) and code.strip()):
        raise Unplayable("The model called show_modal without code.")
    try:
        compile(code, "game", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        raise Unplayable(
            f"The model's Python has a syntax error on line {error.lineno}: {error.msg}."
        ) from None
    return str(arguments.get("title") or ""), code


async def write(model: llm.Model, messages: list[dict[str, str]]) -> tuple[str, bool]:
    """The reply, and whether it was cut at MAX_TOKENS."""
    reply = ""
    try:
        async for piece in model.stream(messages, schema=CALL, temperature=0.3, max_tokens=MAX_TOKENS):
            reply += piece
            await dom.set_text("#code", code_so_far(reply))
    except DomError as error:
        # A reply that misses the schema is still worth reading, for a better reason and a repair.
        if not hasattr(error, "answer"):
            raise
        return reply, False
    # Only a reply that was cut is not held to the schema.
    try:
        json.loads(reply)
    except ValueError:
        return reply, True
    return reply, False


async def write_and_repair(model: llm.Model, game: str) -> tuple[str, str]:
    messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": f"Write {game}."}]
    await report("write", f"The model is writing {game} ({model.device}).")
    reply, is_cut = await write(model, messages)
    try:
        return read_call(reply, is_cut)
    except Unplayable as fault:
        await report("repair", f"{fault} It gets one more try.")
        messages.append({"role": "assistant", "content": reply})
        messages.append({"role": "user", "content": f"{fault} Send the whole corrected call of show_modal."})
    return read_call(*await write(model, messages))


async def has_drawn(modal: str) -> bool:
    """Tells a game that the player lost quickly from one that never began."""
    await asyncio.sleep(0.5)
    return any(line.lstrip().startswith("canvas ") for line in (await dom.snapshot(modal)).splitlines())


async def play(title: str, code: str) -> None:
    await dom.set_text("#code", code)
    modal = await dom.show_modal(title, code)
    await report(
        "play", f"The model called show_modal with {len(code.splitlines())} lines of its own Python."
    )
    status = await dom.widget_status(modal, wait=START_SECONDS)
    if status.state == "done" and not await has_drawn(modal):
        await dom.remove(modal)
        raise Unplayable("The model's game ended right after its start.")
    if status.state == "failed" and status.error and status.error.type != "Stopped":
        await dom.remove(modal)
        raise Unplayable(
            f"The model's game crashed at its start: {status.error.type}: {status.error.message}."
        )


async def main() -> None:
    game = (await dom.read("#game") or "").strip() or "pong"
    await dom.set_text("#code", "")
    await report("load", "Loading the model.")
    try:
        title, code = await write_and_repair(await llm.load(await dom.read("#model") or "default"), game)
        await play(title or game, code)
    except (Unplayable, DomError) as fault:
        if isinstance(fault, DomError) and fault.code in ("denied", "stopped"):
            await report("none", "Cancelled.")
            return
        await report("none", f"{fault} This Snake is built in; the model did not write it.")
        await dom.show_fallback_snake_modal(str(fault))


await main()  # type: ignore[top-level-await]  # noqa: F704
