"""Django's templates, without the garbage.

A request's context and its layers point at each other, so all that a page was drawn from would stay
in memory until a full collection, which stops every socket.
"""

from typing import Any

from django.http import HttpRequest
from django.template.backends import django as backend
from django.template.context import make_context
from django.utils.safestring import SafeString


class Template(backend.Template):
    def render(self, context: Any = None, request: HttpRequest | None = None) -> SafeString:
        layers = make_context(context, request, autoescape=self.backend.engine.autoescape)
        html = self.template.render(layers)
        layers.dicts.clear()
        return html


class Templates(backend.DjangoTemplates):
    def get_template(self, template_name: str) -> Template:
        return Template(super().get_template(template_name).template, self)
