"""A room's short code, made to be read out across an office."""

import re
import secrets

# No vowels, so that it spells nothing, and no 0, 1 or L to mistake for something else.
ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(typed: str) -> str | None:
    """Ignores case, spaces and hyphens, and takes a pasted link too."""
    last_part = re.split("[?#]", typed.strip())[0].rstrip("/").rpartition("/")[2]
    code = "".join(last_part.upper().replace("-", " ").split())
    return code if len(code) == LENGTH and set(code) <= set(ALPHABET) else None
