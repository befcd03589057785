from collections.abc import Callable
from datetime import date
from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from leaderboard.clubs import events, forms, membership, owners
from leaderboard.clubs import names as club_names
from leaderboard.clubs.forms import NewClubForm, NicknameForm
from leaderboard.clubs.models import CALLING, Club, Event, Member, new_code, new_invitation
from leaderboard.clubs.tables import Context, Tables
from leaderboard.dailies.days import Period, Span
from leaderboard.ranking.standings import asks_for_confirmed, page_number
from players.models import Player
from players.stale_forms import ITS_ADDRESS, NOTHING, Fact, about, repeated_while
from players.visitors import visitor_of
from races.models import Room
from realtime import limits, links

View = Callable[..., HttpResponse]
asks_first = require_http_methods(["GET", "HEAD", "POST"])


def for_members(view: View) -> View:
    """Gives the view the visitor's membership in place of the club's key."""

    @wraps(view)
    def checked(request: HttpRequest, key: str, **more: str) -> HttpResponse:
        player = visitor_of(request).player
        me = player and player.memberships.select_related("club").filter(club__key=key).first()
        return view(request, me, **more) if me else _refused(request)

    return checked


def for_the_owner(view: View) -> View:
    @for_members
    @wraps(view)
    def checked(request: HttpRequest, me: Member, **more: str) -> HttpResponse:
        return view(request, me.club, **more) if me.is_owner() else _refused(request, me.club)

    return checked


def _is_in(player: Player, key: str) -> bool:
    return player.memberships.filter(club__key=key).exists()


def _still_invites(player: Player, code: str) -> bool:
    new = Event.objects.filter(room__code=code, created_at__gt=timezone.now() - CALLING)
    unplayed = new.filter(room__races=None).exclude(tournament__is_locked=True)
    unplayed = unplayed.filter(tournament__finished_at=None)
    return unplayed.filter(club__members__player=player).exists()


def _heir(_request: HttpRequest, me: Member) -> list[Fact]:
    """Who owns the club once they have left, if their leaving decides it."""
    heir = me.club.owner(without=me)
    if heir is None:
        return [Fact("heir", None, _("You are now its only member, so leaving deletes the club."))]
    is_owner = me.is_owner()
    news = _("%(name)s would now be the club’s new owner.") % {"name": heir.nickname}
    return [Fact("heir", heir.pk if is_owner else 0, news, matters=is_owner)]


def _nickname(_request: HttpRequest, club: Club, number: str) -> list[Fact]:
    news = _("That member is now called %(name)s.")
    members = club.members.filter(pk=number)
    return [Fact("member", each.nickname, news % {"name": each.nickname}) for each in members]


def _invitation(_request: HttpRequest, club: Club) -> list[Fact]:
    return [Fact("invitation", club.invitation, _("The club’s link has been renewed already."))]


def _name(_request: HttpRequest, club: Club) -> list[Fact]:
    return [Fact("club", club.name, _("The club is now called “%(club)s”.") % {"club": club.name})]


@repeated_while(_is_in)
@about(NOTHING)
def clubs(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    form = NewClubForm(request.POST or None, initial={"nickname": visitor.plain_name})
    if form.is_valid():
        try:
            club = membership.create(visitor.stored_player(), **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return _done(request, _("The club is made."), club)
    own = visitor.player.memberships.select_related("club") if visitor.player else []
    context: dict[str, object] = {"form": form, "memberships": own}
    if form.is_bound or "code" not in request.GET:
        return render(request, "clubs/clubs.html", context)
    try:
        return redirect(forms.address_for(request.GET["code"]))
    except ValidationError as error:
        fault, status = error.message, 404
    except limits.OverLimit as error:
        fault, status = error.text, 429
    context |= {"fault": fault, "code": request.GET["code"][: forms.LONGEST_TYPED]}
    return render(request, "clubs/clubs.html", context, status=status)


@about(ITS_ADDRESS)
def join(request: HttpRequest, invitation: str) -> HttpResponse:
    visitor, club = visitor_of(request), Club.objects.filter(invitation=invitation).first()
    form = NicknameForm(request.POST or None, initial={"nickname": visitor.plain_name})
    if club is None:
        return render(request, "clubs/join.html", {"form": form}, status=404)
    if visitor.player and club.members.filter(player=visitor.player).exists():
        if form.is_bound:
            messages.info(request, _("You were in the club already, so nothing changed."))
        return redirect(club)
    if _joined(request, club, form):
        return _done(request, _("You have joined the club."), club)
    is_taken = form.has_error("nickname", membership.TAKEN)
    return render(request, "clubs/join.html", {"form": form, "club": club, "is_taken": is_taken})


@require_safe
@for_members
def club(request: HttpRequest, me: Member) -> HttpResponse:
    link = links.to(me.club.invitation_path, request)
    tables, only_confirmed = Tables(me.club), asks_for_confirmed(request.GET.dict())
    context = tables.front_page(only_confirmed=only_confirmed)
    context["is_new"] = len(tables.members) == 1 and not only_confirmed
    context["events"] = events.listed(events.open_in([me.club_id]))
    return _page(request, me, "clubs/club.html", context | {"link": link})


@require_safe
@for_members
def period(request: HttpRequest, me: Member, span: Span, day: date | None = None) -> HttpResponse:
    tables = Tables(me.club)
    context = tables.period_page(Period.around(span, day) if day else tables.first_shown(span))
    return _page(request, me, "clubs/period.html", context)


@require_safe
@for_members
def hall_of_fame(request: HttpRequest, me: Member) -> HttpResponse:
    context = Tables(me.club).hall_of_fame(page_number(request.GET.dict()))
    return _page(request, me, "clubs/hall_of_fame.html", context)


@require_POST
@for_members
@repeated_while(_still_invites)
@about(ITS_ADDRESS)
def start_race(request: HttpRequest, me: Member) -> HttpResponse:
    room = events.start_race(me)
    return _done(request, _who_is_invited(me, room), room.get_absolute_url())


@require_POST
@for_members
@repeated_while(_still_invites)
@about(ITS_ADDRESS)
def start_tournament(request: HttpRequest, me: Member) -> HttpResponse:
    room = events.start_tournament(me)
    return _done(request, _who_is_invited(me, room), room.screen_url)


@for_members
@about(lambda request, me: forms.settings_facts(me, me.is_owner(), request.POST))
def manage(request: HttpRequest, me: Member) -> HttpResponse:
    tables = Tables(me.club)
    nickname_form, name_form = both = forms.settings_forms(me, request.POST)
    is_owner = tables.owner == me
    if name_form.is_bound and not is_owner:
        return _refused(request, me.club)
    edited = [each for each in both if each.is_bound and each.has_changed()]
    if not edited and (nickname_form.is_bound or name_form.is_bound):
        return _done(request, _("There was nothing new to save."), me.club)
    is_valid = bool(edited) and all(each.is_valid() for each in edited)
    if is_valid and (nickname_form not in edited or _joined(request, me.club, nickname_form)):
        receipts = [_("Your nickname is saved.")] if nickname_form in edited else []
        if name_form in edited:
            membership.change(me.club, **name_form.cleaned_data)
            receipts.append(_("The club has its new name."))
        return _done(request, " ".join(receipts), me.club)
    regions = forms.settings_regions(me, is_owner, *both).items()
    fields = [(*region, form in edited) for region, form in zip(regions, both, strict=True)]
    context = {"is_owner": is_owner, "fields": fields}
    return _page(request, me, "clubs/manage.html", tables.settings_page() | context)


@asks_first
@for_members
@about(_heir)
def leave(request: HttpRequest, me: Member) -> HttpResponse:
    names = {"club": me.club.name}
    if request.method == "POST":
        membership.leave(me)
        return _done(request, _("You have left the club “%(club)s”.") % names, "clubs")
    if not Member.even_banned.filter(club=me.club).exclude(pk=me.pk).exists():
        consequence = _("You are its only member, so the club will be deleted.")
    elif (heir := me.club.owner(without=me)) is None:
        consequence = _("The club is kept for a banned member, in case the ban is lifted.")
    elif me.is_owner():
        consequence = _("%(name)s will be its new owner.") % {"name": heir.nickname}
    else:
        consequence = _("You stay in its earlier tables, and will need its link to come back.")
    return _ask(request, me.club, _("Leave “%(club)s”?") % names, consequence, _("Leave the club"))


@asks_first
@for_the_owner
@about(_nickname)
def remove(request: HttpRequest, club: Club, number: str) -> HttpResponse:
    if (member := club.members.filter(pk=number).first()) is None:
        return _done(request, _("That member is no longer in the club."), _settings_of(club))
    names = {"name": member.nickname, "club": club.name}
    if request.method == "POST":
        membership.remove(member)
        return _done(request, _("%(name)s has been removed.") % names, _settings_of(club))
    consequence = _("They will be told. Renew the club’s link too, if they must not come back.")
    question = _("Remove %(name)s from “%(club)s”?") % names
    return _ask(request, club, question, consequence, _("Remove %(name)s") % names)


@require_safe
@for_members
def choose_heir(request: HttpRequest, me: Member) -> HttpResponse:
    if not me.is_owner():
        return _refused(request, me.club)
    context = {"heirs": me.club.members.exclude(pk=me.pk), "away_days": owners.AWAY_DAYS}
    return _page(request, me, "clubs/heirs.html", context)


@asks_first
@for_members
@about(lambda request, me, number: _nickname(request, me.club, number))
def hand_over(request: HttpRequest, me: Member, number: str) -> HttpResponse:
    club, heir = me.club, me.club.members.filter(pk=number).first()
    if heir is None or not (me.is_owner() or heir.is_owner()):
        return _cannot_hand_over(request, me)
    names = {"name": heir.nickname, "club": club.name}
    if heir.is_owner():
        messages.info(request, _("%(name)s is the club’s owner.") % names)
        return redirect(_settings_of(club))
    if owners.is_away(heir):
        messages.info(request, _("%(name)s has been away too long to take over.") % names)
        return redirect("choose_heir", club.key)
    if request.method != "POST":
        question = _("Hand “%(club)s” over to %(name)s?") % names
        consequence = _("You stay as a member, and only the new owner can hand it back.")
        return _ask(request, club, question, consequence, _("Hand the club over"))
    if not owners.hand_over(me, heir):
        return _cannot_hand_over(request, me)
    return _done(request, _("%(name)s now owns the club, and will be told.") % names, club)


def _cannot_hand_over(request: HttpRequest, me: Member) -> HttpResponse:
    if not me.is_owner():
        return _refused(request, me.club)
    messages.info(request, _("That member is no longer in the club."))
    return redirect(_settings_of(me.club))


@asks_first
@for_the_owner
@about(ITS_ADDRESS)
def hide_name(request: HttpRequest, club: Club, number: str) -> HttpResponse:
    former = {each.pk: each for each in club_names.former_members(club)}.get(int(number))
    if former is None:
        messages.info(request, _("That name is hidden already, or its player is a member again."))
        return redirect(_settings_of(club))
    if request.method != "POST":
        question = _("Hide the name %(name)s?") % {"name": former.nickname}
        consequence = _(
            "Their places stay in the club’s earlier tables and results, as “A player”."
        )
        return _ask(request, club, question, consequence, _("Hide the name"))
    club_names.hide(former)
    receipt = _("The name %(name)s is no longer shown.") % {"name": former.nickname}
    return _done(request, receipt, _settings_of(club))


@asks_first
@for_the_owner
@about(_invitation)
def renew(request: HttpRequest, club: Club) -> HttpResponse:
    if request.method == "POST":
        membership.change(club, invitation=new_invitation(), code=new_code())
        receipt = _("The club has a new link. The old one no longer works. Its code is new too.")
        return _done(request, receipt, club)
    question = _("Renew the link to “%(club)s”?") % {"club": club.name}
    consequence = _("The old link, code and QR code stop working. The members stay.")
    return _ask(request, club, question, consequence, _("Renew the link"))


@asks_first
@for_the_owner
@about(_name)
def delete(request: HttpRequest, club: Club) -> HttpResponse:
    names = {"club": club.name}
    if request.method == "POST":
        membership.delete(club)
        return _done(request, _("The club “%(club)s” has been deleted.") % names, "clubs")
    consequence = _("It goes for all its members, and for good. Everybody keeps their own games.")
    return _ask(request, club, _("Delete “%(club)s”?") % names, consequence, _("Delete the club"))


def _who_is_invited(me: Member, room: Room) -> str:
    clubs = Event.objects.filter(room=room).values("club")
    if Member.objects.filter(club__in=clubs).exclude(pk=me.pk).exists():
        return _("The club is invited.")
    return _("Nobody else is in the club yet, so share this room’s link to invite others.")


def _page(request: HttpRequest, me: Member, template: str, context: Context) -> HttpResponse:
    return render(request, template, context | {"club": me.club, "me": me})


def _ask(
    request: HttpRequest, club: Club, question: str, consequence: str, button: str
) -> HttpResponse:
    context = {"question": question, "consequence": consequence, "button": button}
    return render(request, "parts/confirm.html", context | {"back_url": _settings_of(club)})


def _done(request: HttpRequest, receipt: str, leads_to: Club | str) -> HttpResponse:
    messages.success(request, receipt)
    return redirect(leads_to)


def _refused(request: HttpRequest, own_club: Club | None = None) -> HttpResponse:
    return render(request, "clubs/refused.html", {"club": own_club}, status=404)


def _settings_of(club: Club) -> str:
    return reverse("manage_club", args=[club.key])


def _joined(request: HttpRequest, club: Club, form: NicknameForm) -> bool:
    if form.is_valid():
        player = visitor_of(request).stored_player()
        try:
            membership.join(player, club, form.cleaned_data["nickname"])
        except ValidationError as error:
            form.add_error(None, error)
    return form.is_valid()
