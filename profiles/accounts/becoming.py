"""The one way in which a browser becomes a player: by password, link, passkey or recovery code."""

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.utils.translation import gettext as _

from players.devices import browsers
from players.models import Device, Player
from players.sockets import end_sockets
from players.stale_forms import Stale
from players.visitors import FORMER_GUEST, list_log_in, visitor_of, visitor_with
from profiles import lifecycle
from realtime.hub import hub
from storage.transactions import write


class Refused(Stale):
    """In words for the player. Uncaught, it is shown as a stale form's refusal is."""


def check(request: HttpRequest, player: Player) -> None:
    """Raises Refused for a browser that is logged in to another account."""
    if (account := visitor_of(request).account) and account.pk != player.pk:
        text = _("This browser is logged in as %(name)s. Log out first, and then try again.")
        raise Refused(text % {"name": account.name})


def require_still(request: HttpRequest, player: Player) -> None:
    """Under the player's lock, so that a device that is being shut out leaves itself no way in."""
    visitor = visitor_with(request.COOKIES)
    if visitor is None or visitor.player != player:
        raise Stale(_("This device has just been shut out."))


def become(request: HttpRequest, player: Player) -> None:
    """Makes this browser that guest or account, with its own guest's games. Raises Refused.

    The caller says what happened, and redirects: `visitor_of(request)` is still who came.
    """
    check(request, player)
    visitor, name = visitor_of(request), browsers.name_of(request)
    guest = visitor.guest()
    if guest == player:
        return
    guest_id = guest.pk if guest else 0
    with write(*filter(None, [guest, player])):
        # As it is now, since a guest's first device may just have been shut out.
        if (stored := Player.objects.filter(pk=player.pk, is_active=True).first()) is None:
            raise Refused(_("That player has been deleted."))
        if guest and visitor.guest() != guest:  # Shut out meanwhile, so no longer its to bring.
            guest = None
        browsers.list_first(stored)
        if not visitor.account:
            Device.objects.filter(key=visitor.guest_key).delete()
        if guest:
            lifecycle.merge(guest, player)
        if player.is_guest:
            player.devices.create(key=visitor.guest_key, name=name, former_guest_id=guest_id)
        else:
            auth.login(request, player, settings.AUTHENTICATION_BACKENDS[0])
            request.session[FORMER_GUEST] = guest_id or visitor.former_guest_id
            if request.session.session_key is None:  # Emptied, since the password is new.
                request.session.save()
            list_log_in(request)
        visitor.device = None
        browsers.announce(player)
    end_sockets(request.COOKIES)


def let_in(request: HttpRequest, player: Player, device: Device) -> None:
    """What it has played as a guest of its own while it waited comes along."""
    guest = Player.objects.filter(guest_key=device.key, is_active=True).first()
    with write(*filter(None, [guest, player])):
        require_still(request, player)
        waiting = player.devices.filter(pk=device.pk, state=browsers.WAITING)
        former = guest.pk if guest else device.former_guest_id
        if waiting.update(state=browsers.IN, seal=player.seal, former_guest_id=former) and guest:
            lifecycle.merge(guest, player)
        hub.publish_from_thread(browsers.browser_topic(str(device.key)))
        browsers.announce(player)
