"""The announcement. Each process keeps a copy, so that a page needs no query for it."""

import asyncio
from contextlib import suppress

from django import forms
from django.db import Error
from django.utils.translation import gettext_lazy as _

from players.names import Label
from pyramide_site.models import Announcement
from storage.threads import in_thread

# Polled rather than pushed, so that it also follows a restore and needs no Redis.
REREAD_S = 2

_current: Announcement | None = None


class AnnouncementForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Announcement
        fields = ("text", "english")
        field_classes = {"text": Label, "english": Label}
        help_texts = {"english": _("Optional. Without it, English pages show the text above.")}


def text_in(language: str | None) -> str:
    if (current := _current) is None:
        return ""
    return current.english if language == "en" and current.english else current.text


def stored() -> Announcement | None:
    return Announcement.objects.first()


def reread() -> None:
    global _current
    _current = stored()


async def follow_forever() -> None:
    while True:
        with suppress(Error):  # While the database is down, the last one stays up.
            await in_thread(reread)
        await asyncio.sleep(REREAD_S)
