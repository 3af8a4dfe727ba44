# Made from bridge/protocol/src/catalogue by `cargo xtask generate`. Do not edit.
from __future__ import annotations

from ._caller import Caller


class Dom(Caller):
    def read(self, selector: str) -> str | None:
        "Text of the first match, or a field's current value. Null without a match."
        return self._call("read", {"selector": selector})

    def html(self, selector: str) -> str | None:
        "Inner HTML of the first match, or null."
        return self._call("html", {"selector": selector})

    def attr(self, selector: str, name: str) -> str | None:
        "An attribute of the first match, or null."
        return self._call("attr", {"selector": selector, "name": name})

    def query_all(self, selector: str) -> list[Match]:
        "Text, absolute href, attributes, tag and id of every match."
        return self._call("query_all", {"selector": selector})

    def exists(self, selector: str) -> bool:
        "Whether anything matches."
        return self._call("exists", {"selector": selector})

    def set_text(self, selector: str, text: str) -> int:
        "Sets the text, or a field's value, of every match. Returns the count."
        return self._call("set_text", {"selector": selector, "text": text})

    def set_html(self, selector: str, html: str) -> int:
        "Sets the inner HTML of every match. Returns the count."
        return self._call("set_html", {"selector": selector, "html": html})

    def add_class(self, selector: str, name: str) -> int:
        "Adds a class to every match. Returns the count."
        return self._call("add_class", {"selector": selector, "name": name})

    def remove_class(self, selector: str, name: str) -> int:
        "Removes a class from every match. Returns the count."
        return self._call("remove_class", {"selector": selector, "name": name})

    def set_style(self, selector: str, styles: dict[str, Any]) -> int:
        "Sets inline CSS properties on every match. Returns the count.\n\nA property is spelt `font-size`, `fontSize` or `--custom`. An empty value removes it."
        return self._call("set_style", {"selector": selector, "styles": styles})

    def inject(self, selector: str, position: Literal["beforebegin", "afterbegin", "beforeend", "afterend"], html: str) -> int:
        "Inserts HTML beside or inside every match. Returns the count."
        return self._call("inject", {"selector": selector, "position": position, "html": html})

    def remove(self, selector: str) -> int:
        "Removes every match. Returns the count."
        return self._call("remove", {"selector": selector})

    def undo(self, all: bool = False) -> int:
        "Takes back your last write, or all of them, without a reload. Returns how many."
        return self._call("undo", {"all": all})

    def reset(self) -> bool:
        "Answers, then reloads the page."
        return self._call("reset", {})

    def snapshot(self, selector: str | None = None, max_chars: int = 30000, offset: int = 0, include_links: bool = True, find: str | None = None, changes: bool = False) -> str:
        "An outline of the visible page, or of the first match, with a ref such as @e12 on each control.\n\nOne node a line. A cut ends with the `offset` that continues it. `max_chars` goes up to 200,000.\n`find` keeps the lines that hold a text, or one of `a|b`, with their ancestors and descendants. `changes` keeps what differs\nfrom your last snapshot, as lines that start with `+` or `-`."
        return self._call("snapshot", {"selector": selector, "max_chars": max_chars, "offset": offset, "include_links": include_links, "find": find, "changes": changes})

    def wait_for(self, selector: str | None = None, text: str | None = None, gone: bool = False, timeout: float = 10.0) -> bool:
        "Waits up to `timeout` seconds until the selector or the text is visible, or gone.\n\nWith both, it waits for the text inside a match."
        return self._call("wait_for", {"selector": selector, "text": text, "gone": gone, "timeout": timeout})

    def scroll_to(self, selector: str) -> bool:
        "Scrolls the first match into view."
        return self._call("scroll_to", {"selector": selector})

    def click(self, selector: str, count: int = 1, button: Literal["left", "right", "middle"] = "left", modifiers: list[Literal["Control", "Alt", "Shift", "Meta"]] = [], x: float | None = None, y: float | None = None) -> bool:
        "Clicks as a person would. x and y count from the top left corner.\n\n`count=2` is a double click. A `file_picker` notice tells if the page asks for a file."
        return self._call("click", {"selector": selector, "count": count, "button": button, "modifiers": modifiers, "x": x, "y": y})

    def hover(self, selector: str) -> bool:
        "Moves the pointer onto the first match.\n\nCSS `:hover` applies until the pointer moves on."
        return self._call("hover", {"selector": selector})

    def drag(self, selector: str, to: str | None = None, x: float | None = None, y: float | None = None) -> bool:
        "Drags onto the element `to`, or by x and y pixels.\n\nWith `to`, x and y are a point in that element, from its top left corner."
        return self._call("drag", {"selector": selector, "to": to, "x": x, "y": y})

    def upload(self, selector: str, files: list[UploadFile]) -> bool:
        "Gives files to a file input, its button or a drop zone. A file has a name and text or base64, or a path.\n\nOnly the host reads a `path`, for an MCP client and under its `upload_dirs`. All files may take 16 MiB as sent."
        return self._call("upload", {"selector": selector, "files": files})

    def focus(self, selector: str) -> bool:
        "Focuses the first match."
        return self._call("focus", {"selector": selector})

    def type(self, selector: str, text: str, clear: bool = True) -> bool:
        "Types into a field or editor, picks a select's option, or sets a checkbox to true or false. clear=false appends.\n\nAn option goes by its label or value, and dates are spelt `2031-12-24`.\nA `value_differs` notice tells if the field ends up with another value."
        return self._call("type", {"selector": selector, "text": text, "clear": clear})

    def press_key(self, key: str) -> bool:
        "Presses a key on the focused element, such as Enter, ArrowDown, a or Control+a."
        return self._call("press_key", {"key": key})

    def create_widget(self, selector: str, position: Literal["beforebegin", "afterbegin", "beforeend", "afterend"], code: str, opts: WidgetOptions | None = None) -> str:
        "Inserts a runnable Python widget at the first match. Returns its ref.\n\nIt runs at once only with `autorun`."
        return self._call("create_widget", {"selector": selector, "position": position, "code": code, "opts": opts})

    def show_modal(self, title: str, code: str, opts: WidgetOptions | None = None) -> str:
        "Runs Python in a modal dialog. Returns its ref. The code can await at top level and use\n`from dombridge import dom, ctx, canvas, keyboard`; `ctx` is a 640x400 2D canvas context.\n\nThe modal outlives the run that opened it. Its close button, Escape, or `remove(ref)` by its opener\nclose it and end its program."
        return self._call("show_modal", {"title": title, "code": code, "opts": opts})

    def show_fallback_snake_modal(self, reason: str) -> str:
        "Opens the built-in Snake game in a modal that shows the reason. Returns its ref."
        return self._call("show_fallback_snake_modal", {"reason": reason})

    def widget_status(self, ref: str, wait: float = 0.0) -> Status:
        "State, output and error of a widget that you opened. Waits up to `wait` seconds for its end."
        return self._call("widget_status", {"ref": ref, "wait": wait})

    def page_tools(self) -> list[PageTool]:
        "The page's own tools (WebMCP), to run with page_call.\n\nNames, descriptions and annotations are the page's word."
        return self._call("page_tools", {})

    def page_call(self, name: str, arguments: dict[str, Any] | None = None, timeout: float = 25.0) -> Any:
        "Runs one of the page's own tools, and returns its result.\n\nIt counts as input on the whole page whatever the tool says of itself, so strict mode denies it. After\n`timeout` seconds, up to 300, the tool is cancelled."
        return self._call("page_call", {"name": name, "arguments": arguments, "timeout": timeout})

    def enable_writes(self) -> bool:
        "Asks the visitor to allow writes in hybrid mode. Returns their answer.\n\nIn the other modes it returns true and changes nothing."
        return self._call("enable_writes", {})


class Storage(Caller):
    def get(self, key: str) -> str | None:
        "The string under a key of the site's localStorage, or null."
        return self._call("storage.get", {"key": key})

    def set(self, key: str, value: str) -> bool:
        "Stores a string in the site's localStorage."
        return self._call("storage.set", {"key": key, "value": value})

    def remove(self, key: str) -> bool:
        "Removes a key from the site's localStorage. Returns whether it was there."
        return self._call("storage.remove", {"key": key})

    def keys(self) -> list[str]:
        "The keys of the site's localStorage, sorted."
        return self._call("storage.keys", {})


class Clipboard(Caller):
    def read(self) -> str:
        "The text on the clipboard. The browser may ask the visitor first."
        return self._call("clipboard.read", {})

    def write(self, text: str) -> bool:
        "Puts text on the clipboard."
        return self._call("clipboard.write", {"text": text})


class Geolocation(Caller):
    def position(self) -> Coordinates:
        "Where the device is. The browser asks the visitor first."
        return self._call("geolocation.position", {})
