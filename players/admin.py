"""Moderating players. Every change is an action, so that the lists follow it."""

import secrets

from django.contrib import admin
from django.contrib.auth import admin as _auth_admin  # noqa: F401  Registers groups, unused here.
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from players.account import player_data
from players.models import Player
from players.naming.names import guest_name
from players.visitors.sockets import end_sockets_of

admin.site.unregister(Group)
admin.site.disable_action("delete_selected")
admin.site.site_header = admin.site.site_title = "Pyramidekabale"


class ActionsOnly:
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Allows the list's actions, but no editing of a single row."""
        return obj is None and request.user.is_superuser


@admin.register(Player)
class PlayerAdmin(ActionsOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("name", "username", "last_seen", "is_unlisted", "is_banned")
    fields = (*list_display, "email", "joined_at")
    list_filter = ("is_banned",)
    search_fields = ("name", "username")
    ordering = ("-pk",)
    actions = ("hide_name", "ban", "lift_ban", "new_password")

    @admin.action(description=_("Hide the name behind a generated one"), permissions=["change"])
    def hide_name(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            player_data.change(player, name=guest_name(secrets.token_hex()))

    @admin.action(description=_("Ban from the lists and from clubs"), permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            player_data.change(player, is_banned=True)

    @admin.action(description=_("Lift the ban"), permissions=["change"])
    def lift_ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            player_data.change(player, is_banned=False)

    @admin.action(description=_("Give the account a new password"), permissions=["change"])
    def new_password(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players.exclude(username=None):
            player.set_password(password := secrets.token_urlsafe(9))
            player.save(update_fields=["password"])
            end_sockets_of(player.pk)
            self.message_user(request, f"{player.username}: {password}")
