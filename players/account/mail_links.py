"""Where a link in an e-mail may lead. Whoever asks for the e-mail chooses the `Host` header."""

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host

HOW_TO_CONFIGURE = (
    "Set PYRAMIDE_SITE_URL to the address that players open, such as http://192.168.1.20:8000."
)


def site_url(request: HttpRequest) -> str | None:
    """None unless the operator has configured the address, its port included."""
    if settings.SITE_URL:
        return str(settings.SITE_URL)
    domain, port = split_domain_port(request.get_host())
    configured = [host for host in settings.ALLOWED_HOSTS if host != "*"]
    if validate_host(domain, configured) and port in ("", request.get_port()):
        return f"{request.scheme}://{request.get_host()}"
    return None
