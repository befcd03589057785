"""A player's settings: the forms, and the page that saves them."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players.stale_forms import NOTHING, about
from players.visitors import visitor_of

THEMES = {"auto": _("Like the device"), "light": _("Light"), "dark": _("Dark")}
BACKS = {"dunes": _("Dunes"), "lotus": _("Lotus"), "stars": _("Stars"), "weave": _("Weave")}

LEVELS = {"any": _("Mixed"), "easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard")}
HANDS = {"": _("Off"), "left": _("Left hand"), "right": _("Right hand")}
_WARN = _("Warn me before a move that loses the game")


class WayForm(forms.Form):
    """What New game offers."""

    relaxed = forms.BooleanField(
        label=_("Relaxed"), help_text=_("No clock. Take all the time you like."), required=False
    )
    warn = forms.BooleanField(label=_WARN, required=False)
    open_pyramid = forms.BooleanField(
        label=_("Open pyramid"), help_text=_("All 28 cards lie face up."), required=False
    )


class PreferencesForm(forms.Form):
    theme = forms.ChoiceField(label=_("Table"), choices=THEMES, widget=forms.RadioSelect)
    back = forms.ChoiceField(label=_("Card back"), choices=BACKS, widget=forms.RadioSelect)
    level = forms.ChoiceField(
        label=_("Level of new games"), choices=LEVELS, widget=forms.RadioSelect, required=False
    )
    one_handed = forms.ChoiceField(
        label=_("Play with one hand"),
        help_text=_("Moves the stock and the waste down to your thumb."),
        choices=HANDS,
        widget=forms.RadioSelect,
        required=False,
    )
    one_tap = forms.BooleanField(
        label=_("Pair with one tap"),
        help_text=_("When a card has only one partner. Not in the daily deal or races."),
        required=False,
    )
    card_count = forms.BooleanField(
        label=_("Card count"),
        help_text=_("Shows how many of each card are gone, and how many are left."),
        required=False,
    )
    values = forms.BooleanField(label=_("Show 1, 11, 12 and 13 on the cards"), required=False)
    four_colours = forms.BooleanField(label=_("A colour for each suit"), required=False)
    letters = forms.BooleanField(label=_("A, J, Q and K instead of Es, B, D and K"), required=False)
    left_handed = forms.BooleanField(label=_("Left-handed layout"), required=False)
    hide_clock = forms.BooleanField(label=_("Hide the clock"), required=False)
    warn = forms.BooleanField(label=_WARN, help_text=_("Only in a relaxed game."), required=False)
    sound = forms.BooleanField(label=_("Sound"), required=False)
    pure_shuffle = forms.BooleanField(
        label=_("Pure shuffle"),
        help_text=_("From your next new game. One deal in three can’t be won, whatever the level."),
        required=False,
    )

    def clean_level(self) -> str:
        return self.cleaned_data["level"] or "any"

    def switches(self) -> list[forms.BoundField]:
        return [field for field in self if isinstance(field.field, forms.BooleanField)]

    def shown(self) -> str:
        """The settings as drawn, which the page sends back so that its changes can be told."""
        return urlencode({name: self.initial[name] for name in self.fields})

    def changes(self, posted: QueryDict) -> dict[str, Any] | None:
        """What a bound form means to save, or None if that isn't valid."""
        meant = self._meant(posted)
        if any(name not in self.fields or name in self.errors for name in meant):
            return None
        return {name: self.cleaned_data[name] for name in meant}

    def _meant(self, posted: QueryDict) -> list[str]:
        if "changed" in posted:
            return posted.getlist("changed")
        if (shown := posted.get("shown")) is not None:
            self.initial = {field.name: field.data for field in PreferencesForm(QueryDict(shown))}
            return self.changed_data
        return list(self.fields)


@never_cache  # So that Back shows the current settings, also without JavaScript.
@require_http_methods(["GET", "HEAD", "POST"])
@about(NOTHING)
def preferences(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _save(request)
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(asdict(visitor_of(request).preferences))
    return render(request, "players/preferences.html")


def _save(request: HttpRequest) -> HttpResponse:
    changes = PreferencesForm(request.POST).changes(request.POST)
    if changes is None:
        message = gettext("Those settings don’t exist, so nothing was changed.")
        return HttpResponseBadRequest(message, content_type="text/plain; charset=utf-8")
    visitor_of(request).stored_player().save_preferences(changes)
    if getattr(request, "htmx", False):
        return HttpResponse(status=204)
    messages.success(request, gettext("Your settings are saved."))
    return redirect("preferences")
