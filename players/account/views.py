from collections.abc import Callable

from allauth.account import views as allauth
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from players.account import player_data
from players.account.adapter import NAME_TAKEN
from players.account.forms import ConfirmedForm, EmailForm, NameForm, OwnForm
from players.naming.names import username_for
from players.visitors.visitor import GUEST_COOKIE, new_token, visitor_of
from realtime import limits


@login_required
def change_name(request: HttpRequest) -> HttpResponse:
    def save(form: OwnForm) -> None:
        name = form.cleaned_data["name"]
        try:
            player_data.change(form.player, name=name, username=username_for(name))
        except IntegrityError:
            form.add_error("name", NAME_TAKEN)

    return _form_page(request, NameForm, save, _("Change your name"), _("Save"))


@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    def save(form: OwnForm) -> None:
        EmailAddress.objects.filter(user=form.player).delete()  # allauth's copy, from sign-up.
        player_data.change(form.player, email=form.cleaned_data["email"].lower())

    if not settings.CAN_SEND_MAIL:
        raise Http404
    return _form_page(request, EmailForm, save, _("E-mail address"), _("Save"))


def reset_password(request: HttpRequest) -> HttpResponseBase:
    if not settings.CAN_SEND_MAIL:
        return render(request, "account/ask_the_admin.html", {"contact": settings.CONTACT})
    try:
        return allauth.password_reset(request)
    except OSError:  # Which all of smtplib's errors are.
        context = {"contact": settings.CONTACT, "mail_failed": True}
        return render(request, "account/ask_the_admin.html", context, status=503)


@require_safe
def privacy_page(request: HttpRequest) -> HttpResponse:
    return render(request, "players/privacy.html", {"contact": settings.CONTACT})


@require_POST
def set_listing(request: HttpRequest) -> HttpResponse:
    player_data.change(visitor_of(request).stored_player(), is_unlisted="hide" in request.POST)
    return redirect("privacy")


@require_safe
def download(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    response = JsonResponse(
        player_data.export(player) if player else {}, json_dumps_params={"indent": 1}
    )
    response["Content-Disposition"] = 'attachment; filename="pyramidekabale.json"'
    return response


def delete(request: HttpRequest) -> HttpResponse:
    def erase(form: OwnForm) -> None:
        player_data.delete(form.player)
        auth.logout(request)
        request.COOKIES[GUEST_COOKIE] = new_token()  # Or the next guest would get the same name.

    if visitor_of(request).player is None:
        return redirect("privacy")
    warning = _(
        "Your games, results, streak, places in clubs and any account are deleted for good."
    )
    return _form_page(
        request, ConfirmedForm, erase, _("Delete my data"), _("Delete everything"), warning
    )


def _form_page(
    request: HttpRequest,
    form_class: type[OwnForm],
    save: Callable[[OwnForm], None],
    title: str,
    button: str,
    remark: str = "",
) -> HttpResponse:
    player, is_sent = visitor_of(request).stored_player(), request.method == "POST"
    initial = {"name": "" if player.name_is_hidden else player.name, "email": player.email}
    form = form_class(player, request.POST if is_sent else None, initial=initial)
    if is_sent:
        limits.ACCOUNT_CHANGES.spend()
    if form.is_valid():
        save(form)
        if not form.errors:
            return redirect("me")
    context = {"form": form, "title": title, "button": button, "remark": remark}
    return render(request, "parts/form_page.html", context)
