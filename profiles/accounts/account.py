"""A player's own pages: name, e-mail address, listing, download and deletion."""

import json
from collections.abc import Iterable, Iterator, Mapping
from tempfile import SpooledTemporaryFile
from typing import TypeVar

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.serializers.json import DjangoJSONEncoder
from django.db import IntegrityError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from players import names
from players.account import (
    NAME_TAKEN,
    ConfirmedForm,
    EmailForm,
    NameForm,
    OwnForm,
    being_a_guest,
    generated_name,
    hidden_names,
)
from players.models import Player
from players.stale_forms import NOTHING, Fact, about
from players.visitors import GUEST_COOKIE, new_token, visitor_of
from profiles import lifecycle
from realtime import limits
from realtime.links import next_url
from storage.transactions import write

Form = TypeVar("Form", bound=OwnForm)

MOST_IN_MEMORY = 256 * 1024
_encode = DjangoJSONEncoder().encode


def _name_facts(request: HttpRequest) -> list[Fact]:
    visitor = visitor_of(request)
    news = _("Your name has been changed to %(name)s meanwhile.") % {"name": visitor.name}
    is_another = names.tidy(request.POST.get("name", "")) != visitor.chosen_name
    return [*being_a_guest(request), Fact("own-name", visitor.chosen_name, news, is_another)]


def _email_facts(request: HttpRequest) -> list[Fact]:
    email = visitor_of(request).stored_player().email
    is_another = request.POST.get("email", "").strip().lower() != email
    return [Fact("email", email, _("Your e-mail address has been changed meanwhile."), is_another)]


@about(_name_facts)
def change_name(request: HttpRequest) -> HttpResponse:
    form, back_url = _form(request, NameForm), next_url(request, "me")
    if form.is_valid():
        player = form.visitor.stored_player()
        try:
            _rename(player, form.cleaned_data["name"])
        except IntegrityError:
            form.add_error("name", NAME_TAKEN)
        else:
            messages.success(request, _("You now play as %(name)s.") % {"name": player.name})
            return redirect(back_url)
    return render(request, "account/name.html", {"form": form, "back_url": back_url})


@login_required
@about(_email_facts)
def change_email(request: HttpRequest) -> HttpResponse:
    if not settings.CAN_SEND_MAIL:
        raise Http404
    form = _form(request, EmailForm)
    if not form.is_valid():
        context = {"form": form, "title": _("E-mail address"), "button": _("Save")}
        return render(request, "parts/form_page.html", context)
    account, email = form.visitor.stored_player(), form.cleaned_data["email"]
    with write():
        lifecycle.change(account, email=email)
        EmailAddress.objects.filter(user=account).delete()  # allauth's copy, from sign-up.
    if email := account.email:
        messages.success(request, _("Your e-mail address is now %(email)s.") % {"email": email})
    else:
        messages.success(request, _("Your account now has no e-mail address."))
    return redirect("me")


@require_POST
@about(NOTHING)
def set_listing(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).stored_player()
    lifecycle.change(player, is_unlisted="hide" in request.POST)
    if player.is_unlisted:
        messages.success(request, _("You are now hidden from the public lists."))
    elif not player.is_banned:  # The page tells a banned player why they stay off.
        messages.success(request, _("You are now shown on the public lists."))
    return redirect("privacy")


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    """Written to a file first, so that a slow reader holds no thread and no connection."""
    player = visitor_of(request).player
    limits.DOWNLOADS.spend()
    file = SpooledTemporaryFile(MOST_IN_MEMORY, dir=str(settings.DATA_DIR))  # noqa: SIM115
    for piece in json_pieces(lifecycle.export(player) if player else {}):
        file.write(piece.encode())
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename="pyramidekabale.json")
    response.block_size = 64 * 1024
    return response


@about(being_a_guest)
def delete(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    if player is None and request.method == "POST":
        return _deleted(request, _("This browser’s guest has no data, or it is deleted already."))
    if player is None:
        return redirect("privacy")
    form = _form(request, ConfirmedForm)
    if not form.is_valid():
        context = {
            "form": form,
            "back_url": reverse("privacy"),
            "backup_days": settings.BACKUP_DAYS,
        }
        return render(request, "account/delete.html", context)
    lifecycle.delete(player)
    return _deleted(request, _("Everything about %(name)s is deleted.") % {"name": player.name})


def _deleted(request: HttpRequest, receipt: str) -> HttpResponse:
    auth.logout(request)
    request.COOKIES[GUEST_COOKIE] = new_token()  # Or the next guest would get the same name.
    messages.success(request, receipt, extra_tags="data-deleted")  # For kept-moves.js.
    return redirect("me")


def _form(request: HttpRequest, form_class: type[Form]) -> Form:
    if request.method != "POST":
        return form_class(visitor_of(request))
    limits.ACCOUNT_CHANGES.spend()
    return form_class(visitor_of(request), request.POST)


def _rename(player: Player, name: str) -> None:
    """Takes a name from `available_name`. A guest who gives none gets a generated one."""
    if not player.is_guest:
        hidden, username = hidden_names(player), names.username_for(name)
        lifecycle.change(player, name=name, username=username, hidden_names=hidden)
    elif name:
        lifecycle.change(player, name=names.marked_as_guest(name))
    elif player.has_chosen_name:
        lifecycle.change(player, name=generated_name())


def json_pieces(data: Mapping[str, object]) -> Iterator[str]:
    """Any iterable is a list, read an item at a time and written an item a line."""
    yield "{"
    for number, (key, value) in enumerate(data.items()):
        yield f"{',' if number else ''}\n {json.dumps(key)}: "
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            yield _encode(value)
        else:
            yield "["
            yield from (f"{',' if n else ''}\n  {_encode(item)}" for n, item in enumerate(value))
            yield "\n ]"
    yield "\n}\n"
