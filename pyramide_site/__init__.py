import compat  # noqa: F401
