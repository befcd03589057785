from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from players.visitors import visitor_of
from races.ratings.models import ACTIVE_FOR, ESTABLISHED_AFTER, Rating

PAGE_SIZE = 50


@require_safe
def ratings(request: HttpRequest) -> HttpResponse:
    """One page, and the visitor's own row wherever it stands."""
    listed, player = Rating.objects.listed().select_related("player"), visitor_of(request).player
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = list(enumerate(page, page.start_index()))
    own = Rating.objects.of(player.pk) if player else None
    is_listed = own is not None and listed.filter(pk=own.pk).exists()
    if own and is_listed and own not in page:
        ahead = listed.filter(Q(value__gt=own.value) | Q(value=own.value, pk__lt=own.pk))
        rows.append((ahead.count() + 1, own))
    context = {
        "page": page,
        "rows": sorted(rows, key=lambda row: row[0]),
        "unlisted": own if own and own.races and not is_listed else None,
        "races_needed": ESTABLISHED_AFTER,
        "active_days": ACTIVE_FOR.days,
    }
    return render(request, "races/ratings.html", context)
