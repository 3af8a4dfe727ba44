"""A connection to the user's Firefox, and its tabs."""

from collections.abc import Awaitable, Iterable, Mapping
from typing import Any, Literal, NoReturn, Self

from .._tools import Dom
from .stand_in import only_in_page
from .transport import Transport

Capability = Literal["READ", "INTERACT", "WRITE", "SCRIPT", "SCREENSHOT", "INSPECT"]
Lifetime = Literal["once", "document", "tab_session", "persistent"]

# The longest that the extension waits in one call.
_WAIT_SECONDS = 300


class TabDom(Dom):
    def events(self, selector: str, type: str) -> NoReturn:
        """Exists only in a page."""
        only_in_page("dom.events")


class Tab:
    """An open tab. `url`, `title` and `active` are as `Browser.tabs` found them."""

    def __init__(self, transport: Transport, listed: Mapping[str, Any]) -> None:
        self._transport = transport
        self.id: int = listed["id"]
        self.url: str = listed["url"]
        self.title: str = listed["title"]
        self.active: bool = listed["active"]
        self.dom = TabDom(self._send)

    async def request_access(
        self,
        capabilities: Iterable[Capability],
        reason: str | None = None,
        *,
        lifetime: Lifetime = "document",
        mode: Literal["loose", "strict"] = "loose",
    ) -> bool:
        """Asks in the extension's popup and waits for the user. True if they grant all, in that mode."""
        names = [capabilities] if isinstance(capabilities, str) else capabilities
        wanted = [str(name).upper() for name in names]
        request = {"capabilities": wanted, "reason": reason, "lifetime": lifetime, "mode": mode}
        while True:
            answer = await self._send("request_access", {**request, "wait": _WAIT_SECONDS})
            if answer.status != "pending":
                break
        if answer.status != "granted" or not set(wanted) <= set(answer.capabilities):
            return False
        return mode == "strict" or answer.mode != "strict"

    def _send(self, tool: str, arguments: dict[str, Any]) -> Awaitable[Any]:
        return self._transport.call(tool, {"tab_id": self.id, **arguments})

    def __repr__(self) -> str:
        return f"Tab(id={self.id}, url={self.url!r}, title={self.title!r})"


class Browser:
    """The user's Firefox. The connection outlives a restart of Firefox; tab ids do not."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def tabs(self) -> list[Tab]:
        """The open tabs. This reads no page and needs no grant."""
        return [Tab(self._transport, listed) for listed in (await self._transport.call("tabs", {})).tabs]

    async def close(self) -> None:
        """Cancels the calls in flight. Firefox stays open."""
        self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def connect(url: str | None = None, token: str | None = None) -> Browser:
    """Connects to the host that Firefox runs. `url` and `token` default to those of the config file."""
    transport = Transport(url, token)
    await transport.greet()
    return Browser(transport)
