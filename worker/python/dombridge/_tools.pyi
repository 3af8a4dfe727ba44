# Made from bridge/protocol/src/catalogue by `cargo xtask generate`. Do not edit.
from typing import Any, Literal, TypedDict

from ._caller import Caller
from ._record import Record

ErrorCode = Literal["invalid_argument", "invalid_selector", "no_match", "ambiguous", "stale_ref", "not_actionable", "denied", "pending", "no_such_tab", "restricted_page", "navigated", "timeout", "too_large", "stopped", "unavailable"]

class UploadFile(TypedDict, total=False):
    name: str | None
    type: str | None
    text: str | None
    base64: str | None
    path: str | None

class WidgetOptions(TypedDict, total=False):
    autorun: bool | None
    title: str | None
    show_code: bool | None

class Match(Record[Any]):
    text: str
    href: str | None
    attrs: Record[str]
    tag: str
    id: str

class PythonError(Record[Any]):
    type: str
    message: str
    traceback: str

class Status(Record[Any]):
    state: Literal["idle", "running", "done", "failed", "closed"]
    stdout: str
    error: PythonError | None

class PageTool(Record[Any]):
    name: str
    description: str
    inputSchema: Record[Any]
    annotations: Record[bool]
    origin: str

class Coordinates(Record[Any]):
    latitude: float
    longitude: float
    accuracy: float

class Dom(Caller):
    async def read(self, selector: str) -> str | None:
        "Text of the first match, or a field's current value. Null without a match."
    async def html(self, selector: str) -> str | None:
        "Inner HTML of the first match, or null."
    async def attr(self, selector: str, name: str) -> str | None:
        "An attribute of the first match, or null."
    async def query_all(self, selector: str) -> list[Match]:
        "Text, absolute href, attributes, tag and id of every match."
    async def exists(self, selector: str) -> bool:
        "Whether anything matches."
    async def set_text(self, selector: str, text: str) -> int:
        "Sets the text, or a field's value, of every match. Returns the count."
    async def set_html(self, selector: str, html: str) -> int:
        "Sets the inner HTML of every match. Returns the count."
    async def add_class(self, selector: str, name: str) -> int:
        "Adds a class to every match. Returns the count."
    async def remove_class(self, selector: str, name: str) -> int:
        "Removes a class from every match. Returns the count."
    async def set_style(self, selector: str, styles: dict[str, Any]) -> int:
        "Sets inline CSS properties on every match. Returns the count.\n\nA property is spelt `font-size`, `fontSize` or `--custom`. An empty value removes it."
    async def inject(self, selector: str, position: Literal["beforebegin", "afterbegin", "beforeend", "afterend"], html: str) -> int:
        "Inserts HTML beside or inside every match. Returns the count."
    async def remove(self, selector: str) -> int:
        "Removes every match. Returns the count."
    async def undo(self, all: bool = False) -> int:
        "Takes back your last write, or all of them, without a reload. Returns how many."
    async def reset(self) -> bool:
        "Answers, then reloads the page."
    async def snapshot(self, selector: str | None = None, max_chars: int = 30000, offset: int = 0, include_links: bool = True, find: str | None = None, changes: bool = False) -> str:
        "An outline of the visible page, or of the first match, with a ref such as @e12 on each control.\n\nOne node a line. A cut ends with the `offset` that continues it. `max_chars` goes up to 200,000.\n`find` keeps the lines that hold a text, or one of `a|b`, with their ancestors and descendants. `changes` keeps what differs\nfrom your last snapshot, as lines that start with `+` or `-`."
    async def wait_for(self, selector: str | None = None, text: str | None = None, gone: bool = False, timeout: float = 10.0) -> bool:
        "Waits up to `timeout` seconds until the selector or the text is visible, or gone.\n\nWith both, it waits for the text inside a match."
    async def scroll_to(self, selector: str) -> bool:
        "Scrolls the first match into view."
    async def click(self, selector: str, count: int = 1, button: Literal["left", "right", "middle"] = "left", modifiers: list[Literal["Control", "Alt", "Shift", "Meta"]] = [], x: float | None = None, y: float | None = None) -> bool:
        "Clicks as a person would. x and y count from the top left corner.\n\n`count=2` is a double click. A `file_picker` notice tells if the page asks for a file."
    async def hover(self, selector: str) -> bool:
        "Moves the pointer onto the first match.\n\nCSS `:hover` applies until the pointer moves on."
    async def drag(self, selector: str, to: str | None = None, x: float | None = None, y: float | None = None) -> bool:
        "Drags onto the element `to`, or by x and y pixels.\n\nWith `to`, x and y are a point in that element, from its top left corner."
    async def upload(self, selector: str, files: list[UploadFile]) -> bool:
        "Gives files to a file input, its button or a drop zone. A file has a name and text or base64, or a path.\n\nOnly the host reads a `path`, for an MCP client and under its `upload_dirs`. All files may take 16 MiB as sent."
    async def focus(self, selector: str) -> bool:
        "Focuses the first match."
    async def type(self, selector: str, text: str, clear: bool = True) -> bool:
        "Types into a field or editor, picks a select's option, or sets a checkbox to true or false. clear=false appends.\n\nAn option goes by its label or value, and dates are spelt `2031-12-24`.\nA `value_differs` notice tells if the field ends up with another value."
    async def press_key(self, key: str) -> bool:
        "Presses a key on the focused element, such as Enter, ArrowDown, a or Control+a."
    async def create_widget(self, selector: str, position: Literal["beforebegin", "afterbegin", "beforeend", "afterend"], code: str, opts: WidgetOptions | None = None) -> str:
        "Inserts a runnable Python widget at the first match. Returns its ref.\n\nIt runs at once only with `autorun`."
    async def show_modal(self, title: str, code: str, opts: WidgetOptions | None = None) -> str:
        "Runs Python in a modal dialog. Returns its ref. The code can await at top level and use\n`from dombridge import dom, ctx, canvas, keyboard`; `ctx` is a 640x400 2D canvas context.\n\nThe modal outlives the run that opened it. Its close button, Escape, or `remove(ref)` by its opener\nclose it and end its program."
    async def show_fallback_snake_modal(self, reason: str) -> str:
        "Opens the built-in Snake game in a modal that shows the reason. Returns its ref."
    async def widget_status(self, ref: str, wait: float = 0.0) -> Status:
        "State, output and error of a widget that you opened. Waits up to `wait` seconds for its end."
    async def page_tools(self) -> list[PageTool]:
        "The page's own tools (WebMCP), to run with page_call.\n\nNames, descriptions and annotations are the page's word."
    async def page_call(self, name: str, arguments: dict[str, Any] | None = None, timeout: float = 25.0) -> Any:
        "Runs one of the page's own tools, and returns its result.\n\nIt counts as input on the whole page whatever the tool says of itself, so strict mode denies it. After\n`timeout` seconds, up to 300, the tool is cancelled."
    async def enable_writes(self) -> bool:
        "Asks the visitor to allow writes in hybrid mode. Returns their answer.\n\nIn the other modes it returns true and changes nothing."

class Storage(Caller):
    async def get(self, key: str) -> str | None:
        "The string under a key of the site's localStorage, or null."
    async def set(self, key: str, value: str) -> bool:
        "Stores a string in the site's localStorage."
    async def remove(self, key: str) -> bool:
        "Removes a key from the site's localStorage. Returns whether it was there."
    async def keys(self) -> list[str]:
        "The keys of the site's localStorage, sorted."

class Clipboard(Caller):
    async def read(self) -> str:
        "The text on the clipboard. The browser may ask the visitor first."
    async def write(self, text: str) -> bool:
        "Puts text on the clipboard."

class Geolocation(Caller):
    async def position(self) -> Coordinates:
        "Where the device is. The browser asks the visitor first."
