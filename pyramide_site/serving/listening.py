"""The port, and the addresses at which it can be reached."""

import socket
from ipaddress import ip_address

import psutil
from django.core.management import CommandError

BACKLOG = 2048  # daphne's own 50 would turn away midnight's crowd.
# Left alone, the kernel would hold megabytes for each reader that has stalled.
SEND_BUFFER = 64 * 1024
EVERY_ADDRESS = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(
            f"Can't listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    return listener


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def network_addresses() -> list[str]:
    """This machine's addresses on its networks, for people elsewhere in the office."""
    return [
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET and not ip_address(entry.address).is_loopback
    ]
