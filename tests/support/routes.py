def views_in(patterns, prefix=""):
    """By route, without Django's own admin, which the tests of moderation cover."""
    views = {}
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" if prefix else "")
        if not hasattr(pattern, "url_patterns"):
            views[route] = pattern.callback
        elif route != "admin/":
            views |= views_in(pattern.url_patterns, route)
    return views
