"""What every list in the admin shares: actions that say what they did, and that ask first."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _

from players.stale_forms import Fact, require
from storage.transactions import outside_form

MOST_NAMED = 20
MOST_ASKED_ABOUT = 100  # A page of the list.


class ActionsOnly:
    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Several rows commit one by one, or the locks would be held for seconds."""
        chosen = request.POST.getlist(helpers.ACTION_CHECKBOX_NAME)
        is_one = len(chosen) == 1 and request.POST.get("select_across", "0") == "0"
        with nullcontext() if is_one else outside_form():
            return super().response_action(request, *args, **kwargs)  # type: ignore[misc]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Allows the list's actions, but no editing of a single row."""
        return obj is None and request.user.is_superuser


def confirmation(
    request: HttpRequest, rows: Sequence[Model], question: str, consequence: str
) -> HttpResponse | None:
    """The page that asks first, or None if the action may go ahead."""
    news = _("One of those chosen is now called %(name)s.")
    require(request, [Fact(f"row-{row.pk}", str(row), news % {"name": row}) for row in rows])
    if not rows or "confirmed" in request.POST:
        return None
    if len(rows) > MOST_ASKED_ABOUT:
        text = _("Choose at most %(most)d at a time. Nothing was changed.")
        messages.error(request, text % {"most": MOST_ASKED_ABOUT})
        return HttpResponseRedirect(request.get_full_path())
    context = {
        "title": question,
        "consequence": consequence,
        "rows": rows,
        "action": request.POST["action"],
        "checkbox": helpers.ACTION_CHECKBOX_NAME,
    }
    return render(request, "admin/confirm_action.html", admin.site.each_context(request) | context)


def report(request: HttpRequest, done: str, rows: Sequence[object]) -> None:
    """Says which rows an action changed. `done` takes a `count` and the `names`."""
    if rows:
        names = ", ".join(map(str, rows[:MOST_NAMED])) + ", …" * (len(rows) > MOST_NAMED)
        messages.success(request, done % {"count": len(rows), "names": names})
    else:
        text = _("That applied to none of those chosen, so nothing was changed.")
        messages.warning(request, text)
