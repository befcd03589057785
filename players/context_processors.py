"""What every page knows about its reader."""

from functools import cache

from django.forms.utils import flatatt
from django.http import HttpRequest

from players import notices, whose
from players.preferences import PreferencesForm, WayForm
from players.visitors import visitor_of


def visitor(request: HttpRequest) -> dict[str, object]:
    reader = visitor_of(request)
    # Templates call these when they use them, so a fragment that doesn't costs no query.
    return {
        "visitor": reader,
        "whose": cache(lambda: whose.marker_of(reader)),
        "take_notices": lambda: notices.take(reader.player),
        "preference_attributes": lambda: flatatt(reader.preferences.attributes()),
        "preferences_form": lambda: PreferencesForm(initial=reader.preferences.as_dict()),
        "way_form": lambda: WayForm(initial=reader.preferences.as_dict()),
    }
