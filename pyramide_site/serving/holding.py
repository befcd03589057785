"""Reads and writes that keep hold of the interpreter.

Python lets go of it for every `recv` and `send`, even on a socket that never blocks. While any
other thread is busy, the event loop then waits a millisecond twice for each move, and falls behind.
"""

import ctypes
import os
import socket
from typing import Any

_buffer = ctypes.create_string_buffer(16 * 1024)  # Only the event loop reads.

if os.name == "posix":
    _libc = ctypes.PyDLL(None)  # Unlike CDLL's, its calls hold on.
    for _call in (_libc.recv, _libc.send):
        _call.argtypes = [ctypes.c_int, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int]
        _call.restype = ctypes.c_ssize_t


class _HoldingSocket(socket.socket):
    """A call that fails is made again the usual way, to raise its error or find the peer gone."""

    __slots__ = ()

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        count = _libc.recv(self.fileno(), _buffer, min(size, len(_buffer)), flags)
        return bytes(memoryview(_buffer)[:count]) if count >= 0 else super().recv(size, flags)

    def send(self, data: Any, flags: int = 0, /) -> int:
        payload = bytes(data)
        count: int = _libc.send(self.fileno(), payload, len(payload), flags)
        return count if count >= 0 else super().send(data, flags)


def hold_on(connected: socket.socket) -> None:
    if os.name == "posix" and not connected.getblocking():
        connected.__class__ = _HoldingSocket
