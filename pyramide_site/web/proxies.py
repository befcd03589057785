"""Finds out who is really calling. Forwarded headers count only from a trusted proxy."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings

from pyramide_site.web.explaining import examine_socket
from realtime import limits

Address = IPv4Address | IPv6Address


def resolving(inner: Any) -> Any:
    async def application(scope: Any, receive: Any, send: Any) -> None:
        scope = forwarded(scope)
        limits.address.set(_household(scope["client"][0]))
        if scope["type"] == "websocket":
            await examine_socket(scope)
        await inner(scope, receive, send)

    return application


def forwarded(scope: dict[str, Any]) -> dict[str, Any]:
    client = _parse((scope.get("client") or [""])[0]) or IPv4Address(0)
    changes: dict[str, Any] = {"peer": (str(client), _is_trusted(client))}
    if _is_trusted(client):
        # From the right: whatever stands left of the first stranger is that stranger's own claim.
        for hop in map(_parse, reversed(_listed(scope, b"x-forwarded-for"))):
            if hop is None or not _is_trusted(client):
                break
            client = hop
        if _listed(scope, b"x-forwarded-proto")[-1:] in (["https"], ["wss"]):
            changes["scheme"] = "wss" if scope["type"] == "websocket" else "https"
    return scope | changes | {"client": [str(client), 0]}


def _listed(scope: dict[str, Any], header: bytes) -> list[str]:
    values = [value.decode("latin-1") for name, value in scope["headers"] if name == header]
    return [word.strip() for value in values for word in value.split(",")]


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_trusted(address: Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


def _household(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to pick addresses from."""
    return str(ip_network(f"{address}/64", strict=False)) if ":" in address else address
