from django.db import models


class CookiePrefix(models.Model):
    """One row. It is in the database so that every host has it, and a backup takes it along."""

    text = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.text
