from django import template
from django.http import HttpRequest

from players.keys import codes, passkeys
from players.visitors import visitor_of

register = template.Library()
register.filter("passkey_obstacle", passkeys.obstacle)


@register.simple_tag
def keys_of(request: HttpRequest) -> dict[str, object]:
    visitor = visitor_of(request)
    saved = list(visitor.player.passkeys.all()) if visitor.player else []
    code = codes.of(visitor.player)
    has_a_key = bool(code) or any(not each.is_waiting for each in saved)
    return {
        "passkeys": saved,
        "code": code,
        "host": passkeys.host_of(request),
        "has_a_key": has_a_key,
        "are_needed": not (has_a_key or visitor.account),  # Saving is then the main button.
    }
