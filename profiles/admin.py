"""Moderating players. Every change is an action, so that the lists follow it."""

import secrets
from typing import Any

from allauth.account import admin as _email_admin  # noqa: F401  Registers a copy of the addresses.
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth import admin as _auth_admin  # noqa: F401  Registers groups, unused here.
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import Group
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from players import moderation_log, reports
from players.models import Player, Report
from players.moderation import AboutPlayer, ActionsOnly, confirmation, report
from profiles import lifecycle

admin.site.unregister([Group, EmailAddress])
admin.site.disable_action("delete_selected")
admin.site.site_header = admin.site.site_title = "Pyramidekabale"

_HID_THE_NAME = gettext_noop("Hid the name")


@admin.register(Player)
class PlayerAdmin(AboutPlayer):
    list_display = ("name", "logs_in_as", "last_seen", "is_unlisted", "is_banned")
    fields = readonly_fields = (*list_display, "former_names", "email", "joined_at", "results")
    list_filter = ("is_banned",)
    search_fields = ("name", "username")
    ordering = ("-pk",)
    actions = ("hide_name", "ban", "lift_ban", "new_password")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return Player.objects.filter(is_active=True).order_by(*self.ordering)

    def player_id_of(self, row: Player) -> int:
        return row.pk

    def actions_for(self, row: Player) -> dict[str, bool]:
        return {
            "hide_name": not row.name_is_hidden,
            "ban": not row.is_banned,
            "lift_ban": row.is_banned,
            "new_password": not row.is_guest,
        }

    @admin.display(description=_("Logs in as"), ordering="username")
    def logs_in_as(self, player: Player) -> str:
        return player.username or "–"

    @admin.display(description=_("Hidden names"))
    def former_names(self, player: Player) -> str:
        return ", ".join(player.hidden_names) or "–"

    @admin.display(description=_("Results"))
    def results(self, player: Player) -> str:
        address = reverse("admin:leaderboard_attempt_changelist", query={"player": player.pk})
        return format_html('<a href="{}">{}</a>', address, gettext("See the results"))

    @admin.action(description=_("Hide the name behind a generated one"), permissions=["change"])
    def hide_name(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        players = [player for player in chosen if not player.name_is_hidden]
        effect = gettext("Each player gets a made-up name, and can never take this one again.")
        if page := confirmation(request, players, gettext("Hide these names?"), effect):
            return page
        names = [player.name for player in players]
        for player, name in zip(players, names, strict=True):
            lifecycle.hide_name(player)
            moderation_log.record(request, player.pk, _HID_THE_NAME, name)
        report(request, gettext("Names hidden (%(count)d): %(names)s"), names)
        return None

    @admin.action(description=_("Ban from the lists and from clubs"), permissions=["change"])
    def ban(self, request: HttpRequest, chosen: QuerySet[Player]) -> None:
        players = list(chosen.filter(is_banned=False))
        for player in players:
            lifecycle.set_banned(player, True)
            moderation_log.record(request, player.pk, gettext_noop("Banned the player"))
        report(request, gettext("Players banned (%(count)d): %(names)s"), players)

    @admin.action(description=_("Lift the ban"), permissions=["change"])
    def lift_ban(self, request: HttpRequest, chosen: QuerySet[Player]) -> None:
        players = list(chosen.filter(is_banned=True))
        for player in players:
            lifecycle.set_banned(player, False)
            moderation_log.record(request, player.pk, gettext_noop("Lifted the ban"))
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
            moderation_log.record(request, account.pk, gettext_noop("Gave a new password"))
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
            moderation_log.record(request, row.player_id, _HID_THE_NAME, row.name)
        report(request, gettext("Names hidden (%(count)d): %(names)s"), rows)
        return None

    @admin.action(description=_("Dismiss the reports"), permissions=["change"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[Report]) -> None:
        rows = list(chosen)
        for row in rows:
            reports.dismiss(row)
        report(request, gettext("Reports dismissed (%(count)d): %(names)s"), rows)
