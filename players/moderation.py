"""What every list in the admin shares: actions that say what they did, and that ask first."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from players import moderation_log
from players.names import tidy
from players.stale_forms import Fact, require
from storage.transactions import outside_form

MOST_NAMED = 20
MOST_ASKED_ABOUT = 100  # A page of the list.
LONGEST_SEARCH = 100
ON_ITS_PAGE = "on_its_page"  # A field of the form on a row's page.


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


class AboutPlayer(ActionsOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    """Each row has a page, with the list's actions and its player's history."""

    change_form_template = "admin/moderated.html"

    def player_id_of(self, row: Any) -> int:
        raise NotImplementedError

    def actions_for(self, row: Any) -> dict[str, bool]:
        """Whether each would change the row."""
        raise NotImplementedError

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        context = {}
        if row := self.get_object(request, object_id):
            apply = self.actions_for(row)
            choices = self.get_action_choices(request, default_choices=[])
            context = {
                "choices": [(name, label) for name, label in choices if apply[name]],
                "history": moderation_log.of(self.player_id_of(row)).select_related("user"),
            }
        return super().change_view(request, object_id, form_url, context)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return redirect(self._page_of(object_id))

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """An action that was taken on a row's page leads back to it."""
        response = super().response_action(request, *args, **kwargs)
        if isinstance(response, HttpResponseRedirect) and ON_ITS_PAGE in request.POST:
            return redirect(self._page_of(request.POST.get(helpers.ACTION_CHECKBOX_NAME, "")))
        return response

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Spells out both cases of each letter, since SQLite ignores the case of A to Z only."""
        for word in tidy(search_term)[:LONGEST_SEARCH].split():
            pattern = "".join(map(_in_either_case, word))
            anywhere = Q()
            for field in self.get_search_fields(request):
                anywhere |= Q(**{f"{field}__regex": pattern})
            queryset = queryset.filter(anywhere)
        return queryset, False

    def _page_of(self, object_id: str) -> str:
        opts = self.model._meta
        return reverse(f"admin:{opts.app_label}_{opts.model_name}_change", args=[object_id])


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


def _in_either_case(character: str) -> str:
    cases = character.lower() + character.upper()
    return f"[{cases}]" if character.isalpha() and len(cases) == 2 else re.escape(character)
