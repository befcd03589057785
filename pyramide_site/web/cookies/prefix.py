"""What this site's cookie names begin with."""

from pyramide_site.models import CookiePrefix
from storage.threads import in_thread


class Prefix:
    known = ""

    async def get(self) -> str:
        """Waits for the database only the first time."""
        self.known = self.known or await in_thread(CookiePrefix.stored)
        return self.known

    async def refresh(self) -> None:
        """A restore may bring another while the site is serving."""
        self.known = await in_thread(CookiePrefix.stored)


prefix = Prefix()
