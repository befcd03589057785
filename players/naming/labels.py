"""Nicknames and the like, which only a closed circle reads."""

import re

from django import forms

from players.naming.names import refuse_invisible, tidy

# Invisible too, but part of many emoji.
_EMOJI_PARTS = re.compile("[\u200d\ufe00-\ufe0f]")


def as_read(text: str) -> str:
    """The same for two labels that a reader couldn't tell apart."""
    return _EMOJI_PARTS.sub("", text).casefold().strip()


class Label(forms.CharField):
    """Any text that can be seen. Nothing else is filtered."""

    def to_python(self, value: object) -> str:
        text = tidy(str(value or ""))
        refuse_invisible(as_read(text))
        return text if as_read(text) else ""
