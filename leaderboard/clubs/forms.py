"""The clubs' forms, and finding a club or a room by a code or link that someone has typed."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from leaderboard.clubs.models import LONGEST_CLUB_NAME, Club, Member
from players.names import LONGEST_NAME, Label, tidy
from players.stale_forms import Fact
from races import rooms
from races.models import CLUB_CODE_LENGTH, CODE_ALPHABET, letters_in, read_code
from realtime import limits

LONGEST_TYPED = 300
_LINK = re.compile(r"/clubs/join/([A-Za-z0-9_-]+)")


class NicknameForm(forms.Form):
    nickname = Label(
        label=_("Your nickname"),
        max_length=LONGEST_NAME,
        help_text=_(
            "Shown in this club, and to anyone with a link to one of its races or tournaments."
        ),
    )


class ClubNameForm(forms.Form):
    name = Label(label=_("The club’s name"), max_length=LONGEST_CLUB_NAME)


class NewClubForm(NicknameForm, ClubNameForm):
    pass


def settings_facts(me: Member, is_owner: bool, sent: Mapping[str, object]) -> list[Fact]:
    """Save sends every field, so one that has fallen behind would undo a newer change."""
    name, nickname = me.club.name, me.nickname
    renamed = _("The club is now called “%(club)s”.") % {"club": name}
    nicknamed = _("Your nickname is now %(name)s.") % {"name": nickname}
    deposed = _("You are no longer the club’s owner.")
    return [
        Fact("name", name, renamed, sent.get("name", name) != name),
        Fact("nickname", nickname, nicknamed, sent.get("nickname", nickname) != nickname),
        Fact("owner", is_owner, str(deposed), "name" in sent and not is_owner),
    ]


def settings_forms(me: Member, sent: Mapping[str, Any]) -> tuple[NicknameForm, ClubNameForm]:
    """A script may send either field alone."""
    return (
        NicknameForm(sent if "nickname" in sent else None, initial={"nickname": me.nickname}),
        ClubNameForm(sent if "name" in sent else None, initial={"name": me.club.name}),
    )


def settings_regions(
    me: Member, is_owner: bool, nickname_form: NicknameForm, name_form: ClubNameForm
) -> dict[str, str]:
    """A region for each field and its facts, since the page keeps one that has been typed in."""
    name, nickname, owner = settings_facts(me, is_owner, {})
    draw = partial(render_to_string, "clubs/setting.html")
    return {
        "nickname-field": draw({"form": nickname_form, "facts": [nickname]}),
        "name-field": draw({"form": name_form, "facts": [name, owner]}) if is_owner else "",
    }


def address_for(typed: str) -> str:
    """Raises ValidationError in words for the form, or OverLimit. Only a wrong code is counted."""
    if len(typed) > LONGEST_TYPED:
        raise ValidationError(_("That is too long to be a code or a link."))
    if link := _LINK.search(typed):
        # Too long to guess, and its own page says if it no longer works.
        return reverse("join_club", args=[link[1]])
    if room_code := read_code(typed):
        try:
            rooms.find(room_code)
        except rooms.NoRoom as error:
            if not isinstance(error, rooms.Finished):  # Its page leads to the result.
                raise ValidationError(str(error)) from None
        return reverse("room", args=[room_code])
    code = letters_in(tidy(typed))
    if len(code) != CLUB_CODE_LENGTH or not set(code) <= set(CODE_ALPHABET):
        raise ValidationError(
            _("A code has six or eight letters and digits, with no vowels and no 0, 1 or L.")
        )
    # Before looking, or a guesser who is over the limit would still learn of a hit.
    limits.WRONG_CLUB_CODES.require_some_left()
    limits.WRONG_CLUB_CODES_PER_ADDRESS.require_some_left()
    if club := Club.objects.filter(code=code).first():
        return club.invitation_path
    limits.WRONG_CLUB_CODES.spend()
    limits.WRONG_CLUB_CODES_PER_ADDRESS.spend()
    raise ValidationError(_("No club has that code. Check it, or ask if it has been renewed."))
