"""A player's settings: the forms, and the page that saves them."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players.models import USUAL_RULES
from players.stale_forms import NOTHING, about
from players.visitors import visitor_of

THEMES = {"auto": _("Like the device"), "light": _("Light"), "dark": _("Dark")}
BACKS = {"dunes": _("Dunes"), "lotus": _("Lotus"), "stars": _("Stars"), "weave": _("Weave")}

LEVELS = {"any": _("Mixed"), "easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard")}
RULES = {"danish": _("Danish rules"), "classic": _("Classic rules")}
CORNERS = {
    "top-left": _("Top left"),
    "top-right": _("Top right"),
    "bottom-left": _("Bottom left"),
    "bottom-right": _("Bottom right"),
}
_SWITCHES = "sound buzz one_tap card_count hide_clock warn values four_colours letters"


class LevelForm(forms.Form):
    level = forms.ChoiceField(
        label=_("Level"), choices=LEVELS, widget=forms.RadioSelect, required=False
    )
    pure_shuffle = forms.BooleanField(
        label=_("Pure shuffle"),
        help_text=_("Has no level, and one deal in three can’t be won."),
        required=False,
    )

    def clean_level(self) -> str:
        return self.cleaned_data["level"] or "any"


class WayForm(LevelForm):
    """What New game offers."""

    relaxed = forms.BooleanField(
        label=_("No clock"), help_text=_("Take all the time you like."), required=False
    )
    open_pyramid = forms.BooleanField(
        label=_("Open pyramid"), help_text=_("All 28 cards lie face up."), required=False
    )
    rules = forms.ChoiceField(choices=RULES, widget=forms.RadioSelect, required=False)
    warn = forms.BooleanField(required=False)

    def clean_rules(self) -> str:
        return self.cleaned_data["rules"] or USUAL_RULES

    def switches(self) -> list[forms.BoundField]:
        return [self["relaxed"], self["open_pyramid"], self["pure_shuffle"]]

    def changes(self) -> dict[str, Any] | None:
        """An absent checkbox is off only if its sender had it. The dialog has a level or rules."""
        if not self.is_valid():
            return None
        is_dialog = "level" in self.data or "rules" in self.data
        had = {
            "rules",
            "relaxed",
            "open_pyramid",
            "pure_shuffle" if is_dialog else "warn",
        }
        return {name: self.cleaned_data[name] for name in self.fields if name in {*had, *self.data}}


class PreferencesForm(LevelForm):
    """The page draws some of these. A script may send any."""

    theme = forms.ChoiceField(label=_("Table"), choices=THEMES, widget=forms.RadioSelect)
    back = forms.ChoiceField(label=_("Card back"), choices=BACKS, widget=forms.RadioSelect)
    corner = forms.ChoiceField(
        label=_("The stock lies"),
        help_text=_("At the bottom, you can play with one hand."),
        choices=CORNERS,
        widget=forms.RadioSelect,
    )
    left_handed = forms.BooleanField(required=False)
    one_handed = forms.ChoiceField(choices={"left": "left", "right": "right"}, required=False)
    sound = forms.BooleanField(label=_("Sound"), required=False)
    buzz = forms.BooleanField(label=_("Vibration"), required=False)
    one_tap = forms.BooleanField(
        label=_("Pair with one tap"),
        help_text=_("When a card has only one partner. Not in the daily deal or races."),
        required=False,
    )
    card_count = forms.BooleanField(
        label=_("Card count"), help_text=_("How many of each card are left."), required=False
    )
    hide_clock = forms.BooleanField(label=_("Hide the clock"), required=False)
    warn = forms.BooleanField(
        label=_("Warn me of a losing move"),
        help_text=_("In a free game with no clock."),
        required=False,
    )
    values = forms.BooleanField(label=_("Show 1, 11, 12 and 13 on the cards"), required=False)
    four_colours = forms.BooleanField(label=_("A colour for each suit"), required=False)
    letters = forms.BooleanField(label=_("A, J, Q and K instead of Es, B, D and K"), required=False)

    def switches(self) -> list[forms.BoundField]:
        """English cards have those letters anyway."""
        is_danish = get_language() == "da"
        return [self[name] for name in _SWITCHES.split() if is_danish or name != "letters"]

    def shown(self) -> str:
        """The settings as drawn, which the page sends back so that its changes can be told."""
        names = ["theme", "back", "corner", *(field.name for field in self.switches())]
        return urlencode({name: self.initial[name] for name in names})

    def changes(self, posted: QueryDict) -> dict[str, Any] | None:
        """What a bound form means to save, or None if that isn't valid."""
        meant = self._meant(posted)
        if any(name not in self.fields or name in self.errors for name in meant):
            return None
        changes = {name: self.cleaned_data[name] for name in meant}
        if corner := changes.pop("corner", ""):
            changes["left_handed"] = corner == "top-right"
            changes["one_handed"] = corner.partition("bottom-")[2]
        return changes

    def _meant(self, posted: QueryDict) -> list[str]:
        if "changed" in posted:
            return posted.getlist("changed")
        if (shown := posted.get("shown")) is not None:
            self.initial = {field.name: field.data for field in PreferencesForm(QueryDict(shown))}
            return self.changed_data
        return [name for name in self.fields if name != "corner" or name in posted]


@never_cache  # So that Back shows the current settings, also without JavaScript.
@require_http_methods(["GET", "HEAD", "POST"])
@about(NOTHING)
def preferences(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _save(request)
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(visitor_of(request).preferences.as_dict())
    return render(request, "players/preferences.html")


def no_such_settings() -> HttpResponse:
    message = gettext("Those settings don’t exist, so nothing was changed.")
    return HttpResponseBadRequest(message, content_type="text/plain; charset=utf-8")


def _save(request: HttpRequest) -> HttpResponse:
    changes = PreferencesForm(request.POST).changes(request.POST)
    if changes is None:
        return no_such_settings()
    visitor_of(request).stored_player().save_preferences(changes)
    if getattr(request, "htmx", False):
        return HttpResponse(status=204)
    messages.success(request, gettext("Your settings are saved."))
    return redirect("preferences")
