"""Where links may lead: from another device, from an e-mail, and after a form."""

import socket
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import psutil
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

FORWARDED = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}
HOW_TO_SET_SITE_URL = (
    "Set PYRAMIDE_SITE_URL to the address that players open, such as http://192.168.1.20:8000."
)
ENGLISH = "/en"
# That, while a page under it is drawn. Its links differ, so a cache of markup must tell them apart.
language_prefix = ContextVar("language_prefix", default="")


def prefix_of(path: str) -> str:
    return ENGLISH if f"{path}/".startswith(f"{ENGLISH}/") else ""


def without_prefix(path: str) -> str:
    return path.removeprefix(prefix_of(path))


def fragment_key(key: str, _key_prefix: str, _version: int) -> str:
    return language_prefix.get() + key


def to(path: str, request: HttpRequest) -> str:
    return origin(f"{request.scheme}://{request.get_host()}", getattr(request, "scope", {})) + path


def origin(opened: str, scope: Mapping[str, Any]) -> str:
    """`opened` is the visitor's own origin, and the answer when no better one is known."""
    if settings.SITE_URL:
        return str(settings.SITE_URL)
    if is_local(opened) and _is_from_this_machine(scope):
        port = scope["server"][1]
        for address in network_addresses() if _serves_the_network(port) else ():
            if validate_host(address, settings.ALLOWED_HOSTS):
                return f"http://{address}:{port}"
    return opened


def is_local(link: str) -> bool:
    """Whether the link is to localhost, and so is of no use on another device."""
    try:
        host = urlsplit(link).hostname or ""
        is_named = f".{host}".endswith(".localhost") or host in ("0.0.0.0", "::")
        return is_named or ip_address(host).is_loopback
    except ValueError:  # A name.
        return False


def network_addresses() -> list[str]:
    """The machine's IPv4 addresses, with the likeliest to reach a phone first."""
    is_up = {name: stats.isup for name, stats in psutil.net_if_stats().items()}
    ranked = [
        # A VPN is point-to-point, and a machine is number 1 on its own virtual networks.
        (bool(each.ptp), each.address.endswith(".1"), not each.address.startswith("192."), each)
        for name, entries in psutil.net_if_addrs().items()
        for each in entries
        if is_up.get(name) and each.family == socket.AF_INET
    ]
    addresses = [ip_address(each.address) for *_, each in sorted(ranked, key=lambda row: row[:3])]
    return [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]


def _is_from_this_machine(scope: Mapping[str, Any]) -> bool:
    """A proxy also calls from loopback, and its visitors must not learn a private address."""
    headers = dict(scope.get("headers", ()))
    # Left to itself, nginx adds no header, but it does drop the browser's keep-alive.
    keeps_alive = headers.get(b"connection", b"").lower() == b"keep-alive"
    is_browser = keeps_alive or scope.get("type") == "websocket"
    is_proxied = settings.TRUSTED_PROXIES or any(name.encode() in headers for name in FORWARDED)
    return is_browser and not is_proxied and ip_address(scope["client"][0]).is_loopback


@cache
def _serves_the_network(port: int) -> bool:
    """Asks the system, since the application doesn't know its server."""
    bound = {each.laddr for each in psutil.Process().net_connections("tcp")}
    return not bound.isdisjoint({("0.0.0.0", port), ("::", port)})


def mail_origin(request: HttpRequest) -> str | None:
    """None unless the operator has configured it, since the asker chooses the `Host` header."""
    if settings.SITE_URL:
        return str(settings.SITE_URL)
    domain, port = split_domain_port(request.get_host())
    configured = [host for host in settings.ALLOWED_HOSTS if host != "*"]
    if validate_host(domain, configured) and port in ("", request.get_port()):
        return f"{request.scheme}://{request.get_host()}"
    return None


def next_url(request: HttpRequest, default_route: str) -> str:
    """The request's `next`, if that is a path on this site."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_path = wanted.startswith("/") and wanted.isprintable() and len(wanted) < 500
    is_ours = is_path and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else reverse(default_route)
