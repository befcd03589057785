"""Moderating players. Every change is an action, so that the lists follow it."""

import secrets
from typing import Any

from allauth.account.adapter import get_adapter
from django.contrib import admin
from django.contrib.auth import admin as _auth_admin  # noqa: F401  Registers groups, unused here.
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import Group
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from players import reports
from players.models import Player, Report
from players.moderation import ActionsOnly, confirmation, report
from profiles import lifecycle

admin.site.unregister(Group)
admin.site.disable_action("delete_selected")
admin.site.site_header = admin.site.site_title = "Pyramidekabale"


@admin.register(Player)
class PlayerAdmin(ActionsOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("name", "username", "last_seen", "is_unlisted", "is_banned")
    fields = (*list_display, "hidden_names", "email", "joined_at")
    list_filter = ("is_banned",)
    search_fields = ("name", "username")
    ordering = ("-pk",)
    actions = ("hide_name", "ban", "lift_ban", "new_password")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return Player.objects.filter(is_active=True).order_by(*self.ordering)

    @admin.action(description=_("Hide the name behind a generated one"), permissions=["change"])
    def hide_name(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        players = [player for player in chosen if not player.name_is_hidden]
        effect = gettext("Each player gets a made-up name, and can never take this one again.")
        if page := confirmation(request, players, gettext("Hide these names?"), effect):
            return page
        names = [player.name for player in players]
        for player in players:
            lifecycle.hide_name(player)
        report(request, gettext("Names hidden (%(count)d): %(names)s"), names)
        return None

    @admin.action(description=_("Ban from the lists and from clubs"), permissions=["change"])
    def ban(self, request: HttpRequest, chosen: QuerySet[Player]) -> None:
        players = list(chosen.filter(is_banned=False))
        for player in players:
            lifecycle.set_banned(player, True)
        report(request, gettext("Players banned (%(count)d): %(names)s"), players)

    @admin.action(description=_("Lift the ban"), permissions=["change"])
    def lift_ban(self, request: HttpRequest, chosen: QuerySet[Player]) -> None:
        players = list(chosen.filter(is_banned=True))
        for player in players:
            lifecycle.set_banned(player, False)
        report(request, gettext("Bans lifted (%(count)d): %(names)s"), players)

    @admin.action(description=_("Give the account a new password"), permissions=["change"])
    def new_password(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        accounts = list(chosen.exclude(username=None))
        question = gettext("Give these accounts new passwords?")
        effect = gettext("The old password stops working, and every device is logged out.")
        if page := confirmation(request, accounts, question, effect):
            return page
        report(request, gettext("New passwords given (%(count)d): %(names)s"), accounts)
        for account in accounts:
            get_adapter(request).set_password(account, password := secrets.token_urlsafe(9))
            if account == request.user:
                update_session_auth_hash(request, account)
            self.message_user(request, f"{account.username}: {password}")
        return None


@admin.register(Report)
class ReportAdmin(ActionsOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    """One row for each name that has open reports, the most reported first."""

    list_display = ("name", "reporters", "plays_as", "created_at")
    list_display_links = None
    fields = ("name", "created_at")
    list_select_related = ("player",)
    actions = ("hide_name", "dismiss")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return reports.open_names().order_by(F("reporters").desc(), "pk")

    @admin.display(description=_("Reports"), ordering="reporters")
    def reporters(self, row: Any) -> int:
        return int(row.reporters)

    @admin.display(description=_("Now plays as"))
    def plays_as(self, row: Report) -> str:
        address = reverse("admin:players_player_change", args=[row.player_id])
        return format_html('<a href="{}">{}</a>', address, row.player.name)

    @admin.action(description=_("Hide the name"), permissions=["change"])
    def hide_name(self, request: HttpRequest, chosen: QuerySet[Report]) -> HttpResponse | None:
        rows = list(chosen)
        effect = gettext("Each name is taken out of use, and its player is told.")
        if page := confirmation(request, rows, gettext("Hide these names?"), effect):
            return page
        for row in rows:
            lifecycle.uphold(row)
        report(request, gettext("Names hidden (%(count)d): %(names)s"), rows)
        return None

    @admin.action(description=_("Dismiss the reports"), permissions=["change"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        rows = list(chosen)
        for row in rows:
            reports.dismiss(row)
        report(request, gettext("Reports dismissed (%(count)d): %(names)s"), rows)
