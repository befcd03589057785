"""What every socket needs, whatever it is for: threads, pushes, presence and a base consumer."""

import compat  # noqa: F401
