"""The simplest websocket frames (RFC 6455, section 5.2), which nearly all of ours are."""

WHOLE_TEXT = 0x81
MASKED = 0x80
LONGEST_SHORT = 125
TWO_BYTE_LENGTH = 126


def text(payload: bytes) -> bytes:
    """From a server, for at most 65,535 bytes."""
    if len(payload) <= LONGEST_SHORT:
        return bytes((WHOLE_TEXT, len(payload))) + payload
    return bytes((WHOLE_TEXT, TWO_BYTE_LENGTH)) + len(payload).to_bytes(2) + payload


def short_text_in(data: bytes) -> bytes | None:
    """The payload, if the data is exactly one whole, short, ASCII message from a browser."""
    length = len(data) - 6
    if not 0 < length <= LONGEST_SHORT or data[0] != WHOLE_TEXT or data[1] != MASKED | length:
        return None
    mask = (data[2:6] * (length // 4 + 1))[:length]
    payload = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(length)
    return payload if payload.isascii() else None
