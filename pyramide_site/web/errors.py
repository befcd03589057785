from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "errors/expired_form.html", status=403)


def server_error(request: HttpRequest, status: int = 500) -> HttpResponse:
    # Drawn without the request, since the database may be what failed.
    return HttpResponse(render_to_string("errors/server_error.html"), status=status)
