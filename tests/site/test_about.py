"""Who runs the site, on the two pages that say so."""

import pytest

both_pages = pytest.mark.parametrize("path", ["/about/", "/privacy/"])


@both_pages
def test_the_operators_details_are_shown_as_text(guest, settings, path):
    settings.OPERATOR = "Ejeren <b>& co.\nPostboks 1"
    settings.CONTACT = "<i>Skriv</i> til kontakt@example.org"
    page = guest.page(path)
    assert "Ejeren &lt;b&gt;&amp; co.<br>Postboks 1" in page
    assert '&lt;i&gt;Skriv&lt;/i&gt; til <a href="mailto:kontakt@example.org">' in page


@both_pages
def test_missing_details_are_said_to_be_missing(guest, settings, path):
    assert "hasn’t given a name or a way to reach them" in guest.reads(path)
    settings.CONTACT = "kontakt@example.org"
    assert "its data Not given Contact kontakt@example.org" in guest.reads(path)


def test_the_footer_leads_to_both(guest):
    footer = guest.page("/").partition("<footer")[2]
    assert ('href="/about/"' in footer, 'href="/privacy/"' in footer) == (True, True)


def test_complaints_go_to_the_danish_authority_unless_another_is_set(guest, settings):
    assert 'href="https://www.datatilsynet.dk"' in guest.page("/privacy/")
    settings.DATA_AUTHORITY = "The authority, https://example.org"
    page = guest.page("/privacy/")
    assert ('href="https://example.org"' in page, "atatilsynet" in page) == (True, False)


@pytest.mark.parametrize("sends_mail", [True, False])
def test_a_mail_provider_is_named_only_if_there_is_one(guest, settings, sends_mail):
    settings.CAN_SEND_MAIL = sends_mail
    assert ("our mail provider" in guest.reads("/privacy/")) == sends_mail
