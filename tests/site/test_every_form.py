"""Each route that takes a POST, sent twice in a row and twice at once."""

import re
from datetime import timedelta

import pytest
from django.test import RequestFactory
from django.urls import get_resolver, resolve

from leaderboard.clubs.models import Club, Member
from storage.models import Submission
from tests.support.forms import (
    FORMS,
    Form,
    everything_stored,
    sign_up,
)
from tests.support.jobs import do_jobs
from tests.support.routes import views_in
from tests.support.visitors import Visitor

# It only sends a visitor on to the site's own log-in.
WITHOUT_A_FORM = {"admin/login/"}


def readable(route):
    route = re.sub(r"\(\?P<(\w+)>[^)]*\)|<\w+:(\w+)>", lambda m: (m[1] or m[2]).upper(), route)
    return route.replace("^", "").replace("$", "")


def takes_a_post(view):
    try:
        return view(RequestFactory().post("/")).status_code != 405
    except Exception:  # It got past the check of its method, and missed its arguments or session.
        return True


def test_no_form_is_left_out(transactional_db):
    routes = views_in(get_resolver().url_patterns)
    found = {readable(route) for route, view in routes.items() if takes_a_post(view)}
    assert found - WITHOUT_A_FORM == FORMS.keys() - {"admin/players/player/"}
    silent = {readable(route) for route, view in routes.items() if not hasattr(view, "about")}
    assert found & silent == WITHOUT_A_FORM, "Say with @about what each of these is about"


def growth_since(before):
    return {name: len(rows) - len(before[name]) for name, rows in everything_stored().items()}


def lead_to_the_same_page(first, second):
    def outcome(response):
        cookies = {name: morsel.OutputString() for name, morsel in response.cookies.items()}
        return response.status_code, response.get("Location"), cookies

    assert outcome(first) == outcome(second)
    assert second.client.get(second["Location"], follow=True).status_code == 200


@pytest.mark.parametrize("route", FORMS)
@pytest.mark.slow
@pytest.mark.postgres
def test_a_form_applies_once_and_its_repeat_leads_where_the_first_did(site_with_mail, route):
    form = Form(FORMS[route])
    assert readable(resolve(form.path).route) == route
    before = everything_stored()
    first = form.send()
    after_one, growth = everything_stored(), growth_since(before)
    assert after_one != before or "django_language" in first.cookies
    second = form.send()
    assert everything_stored() == after_one
    lead_to_the_same_page(first, second)

    form = Form(FORMS[route])
    before = everything_stored()
    both = form.send_twice_at_once()
    # No transaction holds an e-mail, so each of two processes may send it.
    assert growth_since(before) in (growth, growth | {"mail": 2 * growth["mail"]})
    lead_to_the_same_page(*both)

    script = Form(FORMS[route], with_key=False)
    statuses = sorted(response.status_code for response in script.send_twice_at_once())
    assert (302 in statuses, statuses[-1] < 500) == (True, True)


def test_the_same_page_can_send_something_else_and_a_script_the_same_again(site_with_mail):
    form, script = Form(FORMS["clubs/"]), Form(FORMS["clubs/"], with_key=False)
    form.send()
    form.send(name="Familien")
    assert Club.objects.count() == 2
    assert script.send().url != script.send().url


def test_a_form_that_was_refused_can_be_sent_again(site_with_mail, settings):
    form = Form(FORMS["clubs/join/INVITATION/"])
    settings.LIMITS = {"CLUB_MEMBERS": 1}
    assert "The club is full" in form.send().text
    settings.LIMITS = {}
    assert (form.send().status_code, Member.objects.count()) == (302, 2)


def test_a_response_is_repeated_only_to_its_own_browser_and_is_unreadable_in_the_database(
    site_with_mail,
):
    form = Form(sign_up)
    session = form.send().cookies["sessionid"].value
    other = Visitor()
    other.handler.enforce_csrf_checks = True
    assert other.post(form.path, form.fields).status_code == 403
    assert session not in str(Submission.objects.values().get())


def test_submissions_are_forgotten_after_an_hour(site_with_mail, clock):
    Form(FORMS["language/"]).send()
    kept = []
    for _ in range(2):
        clock.shift(timedelta(minutes=40))
        do_jobs()
        kept.append(Submission.objects.count())
    assert kept == [1, 0]
