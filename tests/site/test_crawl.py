"""What a search engine finds: it has no cookies and no JavaScript, and names no language."""

import json
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin, urlsplit
from xml.etree import ElementTree

from django.test import Client

from game.models import Game
from players.models import Player
from pyramide_site.web.public_pages import PAGES

ORIGIN = "http://testserver"
PUBLIC = {ORIGIN + page.path_in(code): code for page in PAGES for code in ("da", "en")}


@dataclass
class Page(HTMLParser):
    address: str
    text: str
    is_indexed: bool
    tags: list = field(default_factory=list)

    def __post_init__(self):
        super().__init__()
        self.feed(self.text)

    def handle_starttag(self, tag, attrs):
        self.tags.append({"tag": tag, **dict(attrs)})

    def all(self, tag, **attributes):
        wanted = {"tag": tag, **attributes}.items()
        return [each for each in self.tags if wanted <= each.items()]

    @property
    def links(self):
        """Every page links to the same log-in, with its own way back."""
        found = (urljoin(self.address, a.get("href")) for a in self.all("a"))
        return {urldefrag(link).url.partition("?next=")[0] for link in found}


def crawl(*addresses):
    """Follows every link of every page that allows it."""
    pages, waiting = {}, set(addresses)
    while waiting:
        address = waiting.pop()
        response = Client().get(address, follow=True)
        assert response.status_code == 200, address
        robots = response.get("X-Robots-Tag", "")
        page = pages[address] = Page(address, response.text, "noindex" not in robots)
        if "nofollow" not in robots:
            waiting |= {link for link in page.links if link.startswith(ORIGIN)} - pages.keys()
        assert len(pages) < 200, "The crawl doesn't end."
    return pages


def test_a_crawl_finds_every_public_page_in_both_languages_and_stores_nothing(db):
    pages = crawl(f"{ORIGIN}/")
    indexed = [page for page in pages.values() if page.is_indexed]
    assert {page.all("link", rel="canonical")[0]["href"] for page in indexed} == PUBLIC.keys()
    for page in pages.values():
        assert bool(page.all("meta", name="robots")) != page.is_indexed, page.address
    assert (Player.objects.count(), Game.objects.count()) == (0, 0)

    titles, descriptions = set(), set()
    for address, language in PUBLIC.items():
        page, danish = pages[address], address.replace("/en/", "/")
        assert page.all("html", lang=language)
        assert page.all("link", rel="canonical", href=address)
        english = f"{ORIGIN}/en{urlsplit(danish).path}"
        others = {each["hreflang"]: each["href"] for each in page.all("link", rel="alternate")}
        assert others == {"da": danish, "en": english, "x-default": danish}
        strays = {link for link in page.links if PUBLIC.get(link, language) != language}
        assert strays <= {english}, address
        data = json.loads(re.search(r'ld\+json">(.*?)</script>', page.text)[1])
        description = page.all("meta", name="description")[0]["content"]
        assert (data["url"], data["inLanguage"]) == (address, language)
        assert data["description"] == description
        titles.add(re.search("<title>(.*?)</title>", page.text)[1])
        descriptions.add(description)
    assert len(titles) == len(descriptions) == len(PUBLIC)


def test_robots_leads_to_a_sitemap_of_the_public_pages_at_the_sites_own_address(db, settings):
    settings.SITE_URL = site = "https://kabale.example.org"
    address = re.search(r"Sitemap: (\S+)", Client().get("/robots.txt").text)[1]
    sitemap = Client().get(address.removeprefix(site), headers={"accept-language": "en"})
    found = {
        url.findtext("{*}loc"): {link.get("hreflang"): link.get("href") for link in url[1:]}
        for url in ElementTree.fromstring(sitemap.text)
    }
    assert found.keys() == {each.replace(ORIGIN, site) for each in PUBLIC}
    danish, english = f"{site}/daily/", f"{site}/en/daily/"
    assert found[danish] == found[english] == {"da": danish, "en": english, "x-default": danish}
