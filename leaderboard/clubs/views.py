from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from leaderboard.clubs import live, membership
from leaderboard.clubs.forms import ClubNameForm, NewClubForm, NicknameForm
from leaderboard.clubs.models import Club, Member, new_invitation
from players.visitors.visitor import visitor_of


def clubs(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    form = NewClubForm(_sent(request), initial={"nickname": visitor.name})
    if form.is_valid():
        try:
            return redirect(membership.create(visitor.stored_player(), **form.cleaned_data))
        except ValidationError as error:
            form.add_error(None, error)
    own = visitor.player.memberships.select_related("club") if visitor.player else []
    return render(request, "clubs/clubs.html", {"form": form, "memberships": own})


def join(request: HttpRequest, invitation: str) -> HttpResponse:
    visitor, club = visitor_of(request), Club.objects.filter(invitation=invitation).first()
    form = NicknameForm(_sent(request), initial={"nickname": visitor.name})
    if club is None:
        return render(request, "clubs/join.html", {"form": form}, status=404)
    if visitor.player and club.members.filter(player=visitor.player).exists():
        return redirect(club)
    if _joined(request, club, form):
        return redirect(club)
    return render(request, "clubs/join.html", {"form": form, "club": club})


@require_safe
def club(request: HttpRequest, key: str) -> HttpResponse:
    me = _own_membership(request, key)
    link = request.build_absolute_uri(reverse("join_club", args=[me.club.invitation]))
    context = {"club": me.club, "me": me, "link": link}
    return render(request, "clubs/club.html", context | live.tables(list(me.club.members.all())))


def manage(request: HttpRequest, key: str) -> HttpResponse:
    me = _own_membership(request, key)
    members, sent = list(me.club.members.all()), request.POST
    nickname_form = NicknameForm(
        sent if "nickname" in sent else None, initial={"nickname": me.nickname}
    )
    name_form = ClubNameForm(sent if "name" in sent else None, initial={"name": me.club.name})
    if name_form.is_bound:
        _own_club(request, key)
    if name_form.is_valid():
        Club.objects.filter(pk=me.club_id).update(name=name_form.cleaned_data["name"])
    if name_form.is_valid() or _joined(request, me.club, nickname_form):
        return redirect(me.club)
    context = {"club": me.club, "me": me, "members": members, "is_owner": members[0] == me}
    context |= {"nickname_form": nickname_form, "name_form": name_form}
    return render(request, "clubs/manage.html", context)


@require_POST
def leave(request: HttpRequest, key: str) -> HttpResponse:
    _own_membership(request, key).delete()
    return redirect("clubs")


@require_POST
def remove(request: HttpRequest, key: str, number: int) -> HttpResponse:
    _own_club(request, key).members.filter(pk=number).delete()
    return redirect("manage_club", key)


@require_POST
def renew(request: HttpRequest, key: str) -> HttpResponse:
    Club.objects.filter(pk=_own_club(request, key).pk).update(invitation=new_invitation())
    return redirect("club", key)


@require_POST
def delete(request: HttpRequest, key: str) -> HttpResponse:
    _own_club(request, key).delete()
    return redirect("clubs")


def _sent(request: HttpRequest) -> dict[str, str] | None:
    return request.POST.dict() if request.method == "POST" else None


def _joined(request: HttpRequest, club: Club, form: NicknameForm) -> bool:
    if form.is_valid():
        player = visitor_of(request).stored_player()
        try:
            membership.join(player, club, form.cleaned_data["nickname"])
        except ValidationError as error:
            form.add_error(None, error)
    return form.is_valid()


def _own_membership(request: HttpRequest, key: str) -> Member:
    player = visitor_of(request).player
    if player is None:
        raise Http404
    return get_object_or_404(player.memberships.select_related("club"), club__key=key)


def _own_club(request: HttpRequest, key: str) -> Club:
    me = _own_membership(request, key)
    if me.club.members.first() != me:
        raise Http404
    return me.club
