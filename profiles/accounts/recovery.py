"""The pages that make and use a recovery code."""

from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from players.account import ChangePassword, ConfirmedForm, being_a_guest, store_password
from players.keys import codes
from players.keys import player_data as keys
from players.keys.forms import NewPasswordForm, RecoveryForm
from players.stale_forms import Fact, Stale, about
from players.visitors import visitor_of
from profiles.accounts.becoming import become, require_still
from realtime import limits
from realtime.links import next_url
from storage.transactions import write

# Marks the message that carries a new code to the page that shows it, so that no row holds it.
_NEW_CODE = "new-recovery-code"


def _code_facts(request: HttpRequest) -> list[Fact]:
    code = codes.of(visitor_of(request).player)
    news = _("A new recovery code has been made meanwhile.")
    return [*being_a_guest(request), Fact("recovery-code", code and code.pk, news)]


@never_cache
@about(_code_facts)
def make_code(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    stored = codes.of(visitor.player)
    new, others = _take_new_code(request)
    context: dict[str, object] = {"code": stored, "messages": others}
    if stored and codes.matches(stored, new):
        middle = len(new) // 2 + 1
        context["halves"] = [new[:middle], new[middle:]]
        return render(request, "keys/new_code.html", context)
    if is_sent := request.method == "POST":
        limits.ACCOUNT_CHANGES.spend()
    form = ConfirmedForm(visitor, request.POST if is_sent else None)
    if not form.is_valid():
        return render(request, "keys/make_code.html", context | {"form": form})
    with write(player := visitor.stored_player()):
        require_still(request, player)
        new = codes.make(player)
    messages.success(request, _("Write down your recovery code:") + " " + new, _NEW_CODE)
    return redirect("recovery_code")


def _take_new_code(request: HttpRequest) -> tuple[str, list[Message]]:
    """And the other messages, which are for the page to show as usual."""
    waiting = list(messages.get_messages(request)) if request.method == "GET" else []
    new = [each.message.rpartition(" ")[2] for each in waiting if each.extra_tags == _NEW_CODE]
    return new[-1] if new else "", [each for each in waiting if each.extra_tags != _NEW_CODE]


@never_cache
@about(being_a_guest)
def recover(request: HttpRequest) -> HttpResponse:
    """A guest's code brings them back at once. An account's asks for a new password first."""
    if is_sent := request.method == "POST":
        limits.PASSWORD_RESETS.spend()
    form = RecoveryForm(visitor_of(request), request.POST if is_sent else None)
    context: dict[str, object] = {"form": form, "next": (onward := next_url(request, "home"))}
    if not form.is_valid():
        return render(request, "keys/recover.html", context)
    code = form.cleaned_data["code"]
    player, hashed = code.player, ""
    if not player.is_guest:
        passwords = NewPasswordForm(request.POST if "password1" in request.POST else None)
        if not passwords.is_valid():
            context |= {"form": passwords, "account": player, "code": request.POST["code"]}
            return render(request, "keys/recover.html", context)
        hashed = make_password(passwords.cleaned_data["password1"])  # Before any lock.
    with write(*filter(None, [form.visitor.player, player])):
        if not codes.note_use(code):
            raise Stale(codes.ended())
        if hashed:
            store_password(player, hashed, form.visitor.guest_key)
            if player.passkeys.filter(is_waiting=False).exists():  # The code is mentioned below.
                keys.follow_new_password(player)
        become(request, player)
    if hashed:
        messages.success(request, ChangePassword.success_message)
    text = _("Welcome back, %(name)s. Keep your recovery code: it still works.")
    messages.success(request, text % {"name": player.name})
    return redirect(onward)
