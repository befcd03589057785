from django import template
from django.http import HttpRequest

from players.keys import codes, passkeys
from players.visitors import visitor_of

register = template.Library()
register.filter("passkey_obstacle", passkeys.obstacle)


@register.simple_tag
def keys_of(request: HttpRequest) -> dict[str, object]:
    player = visitor_of(request).player
    return {
        "passkeys": list(player.passkeys.all()) if player else [],
        "code": codes.of(player),
        "host": passkeys.host_of(request),
    }
