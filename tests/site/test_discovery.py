import re

from django.test import Client

from game import views
from pyramide_site.web.middleware import server_error


def test_the_front_pages_picture_is_served(bot):
    preview = re.search(r'property="og:image" content="(.+?)"', bot.get("/").text)[1]
    assert bot.http.get(preview).headers["content-type"] == "image/png"


def test_the_manifests_icons_are_served_and_cached_for_good(bot):
    icons = [bot.get(icon["src"]) for icon in bot.get("/manifest.webmanifest").json()["icons"]]
    assert len(icons) == 3
    assert all("immutable" in icon.headers["cache-control"] for icon in icons)
    assert "last-modified" not in icons[0].headers
    known = {"if-none-match": icons[0].headers["etag"]}
    assert bot.http.get(icons[0].url, headers=known).status_code == 304


def test_a_file_that_is_kept_in_memory_still_fits_each_request(bot):
    address = bot.get(re.search(r'href="(/static/css/[^"]+)"', bot.get("/").text)[1]).url
    whole = bot.http.get(address).content
    for encoding in ("gzip", "identity", "br") * 2:
        answer = bot.http.get(address, headers={"accept-encoding": encoding})
        assert answer.headers.get("content-encoding", "identity") == encoding
        assert answer.content == whole
    part = {"accept-encoding": "identity", "range": "bytes=0-9"}
    assert bot.http.get(address, headers=part).content == whole[:10]
    assert bot.http.get(address, headers={"accept-encoding": "identity"}).content == whole


def test_a_missing_page_is_styled(guest):
    response = guest.get("/nothing/")
    assert (response.status_code, "Nothing here but sand" in response.text) == (404, True)


def test_a_crash_is_styled_without_the_database(db, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(views, "visitor_of", lambda request: 1 / 0)
    response = Client(raise_request_exception=False).get("/")
    with django_assert_num_queries(0):
        assert server_error(response.wsgi_request).text == response.text
    assert (response.status_code, "Noget gik galt hos os" in response.text) == (500, True)


def test_a_form_without_its_token_is_refused_in_plain_words(db):
    response = Client(enforce_csrf_checks=True).post("/play/new/")
    assert (response.status_code, "Siden har stået åben for længe" in response.text) == (403, True)
    assert "guest" not in response.cookies
