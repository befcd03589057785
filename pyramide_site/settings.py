"""Everything that can be set from outside is listed in docs/settings.md."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pyramide_site.config import data_folder, environment, logs
from realtime import cache, limits

_PACKAGE = Path(__file__).resolve().parent
# A checkout keeps templates, static files and translations beside the package; a wheel, inside.
ASSETS = _PACKAGE.parent if (_PACKAGE.parent / "manage.py").exists() else _PACKAGE
DATA_DIR = environment.data_folder()

DEBUG = environment.flag("PYRAMIDE_DEBUG")
HTTPS = environment.flag("PYRAMIDE_HTTPS")
TRUSTED_PROXIES = environment.trusted_proxies(required=HTTPS)
ALLOWED_HOSTS = environment.hosts(required=HTTPS) or environment.LOOPBACK_HOSTS
SECRET_KEY = environment.secret_key(lambda: data_folder.secret_key(DATA_DIR), is_public=HTTPS)
SECURE_SSL_REDIRECT = HTTPS
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = environment.number("PYRAMIDE_HSTS_SECONDS", 365 * 24 * 3600) * HTTPS
_hsts_scope = environment.choice("PYRAMIDE_HSTS_SCOPE", ("HOST", "SUBDOMAINS", "PRELOAD"))
SECURE_HSTS_INCLUDE_SUBDOMAINS = _hsts_scope != "HOST"
SECURE_HSTS_PRELOAD = _hsts_scope == "PRELOAD"
# These ask for both, which bind the domain's other sites and take months to withdraw.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Over an office's plain HTTP, browsers ignore this header and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None

LIMITS = environment.limits(limits.ALL)
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024

INSTALLED_APPS = [
    "pyramide_site",
    "storage",
    "players",
    "game",
    "leaderboard",
    "races",
    "journey",
    "profiles",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.messages",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
]

MIDDLEWARE = [
    "pyramide_site.web.proxies.explain_mistakes",
    "django.middleware.security.SecurityMiddleware",
    "pyramide_site.web.middleware.security_headers",
    "pyramide_site.web.search_engines.keep_out",
    "django.middleware.gzip.GZipMiddleware",
    "pyramide_site.web.languages.route_by_prefix",
    "django.middleware.locale.LocaleMiddleware",
    "pyramide_site.web.languages.follow_the_page",
    "pyramide_site.web.submissions.ApplyOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "players.visitors.RememberVisitor",
    "players.stale_forms.RefuseStaleForms",
    "pyramide_site.web.middleware.Refusals",
]

ROOT_URLCONF = "pyramide_site.urls"
ASGI_APPLICATION = "pyramide_site.asgi.application"
CSRF_FAILURE_VIEW = "pyramide_site.web.middleware.expired_form"

_cached_loader = (
    "django.template.loaders.cached.Loader",
    ["django.template.loaders.filesystem.Loader", "django.template.loaders.app_directories.Loader"],
)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            # For "file.html#partial". Django 6.0 has that built in.
            "loaders": [("template_partials.loader.Loader", [_cached_loader])],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "players.context_processors.visitor",
            ],
            "builtins": [
                *(f"django.templatetags.{name}" for name in ("cache", "i18n", "static")),
                "game.templatetags.game_tags",
                "pyramide_site.previews.tags",
                "pyramide_site.templatetags.site_tags",
                "template_partials.templatetags.partials",
            ],
        },
    }
]

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL, _prefix = environment.redis()
_layer: dict[str, Any]
_cache: dict[str, Any]
if REDIS_URL:
    _redis = {"socket_connect_timeout": 1, "socket_timeout": 1}
    # The other Redis layer drops messages under load and closes every socket when Redis restarts.
    _layer = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, **_redis}], "prefix": _prefix},
    }
    _cache = {
        "BACKEND": "realtime.redis_cache.Cache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": _prefix,
        "OPTIONS": _redis,
    }
else:
    _layer = {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    _cache = {"BACKEND": "realtime.cache.Memory", **cache.MEMORY_OPTIONS}
CHANNEL_LAYERS = {"default": _layer}
# Parts of pages that depend on nothing but their keys, so each process can keep its own.
_fragments = "dummy.DummyCache" if DEBUG else "locmem.LocMemCache"
CACHES = {
    "default": _cache,
    "template_fragments": {
        "BACKEND": f"django.core.cache.backends.{_fragments}",
        "LOCATION": "html",
        "KEY_FUNCTION": "realtime.links.fragment_key",
    },
}

AUTH_USER_MODEL = "players.Player"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_REDIRECT_URL = "/"
# The longest that browsers keep a cookie.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 400 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"

EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, _mail_security = environment.smtp()
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail_security == "smtp+starttls", _mail_security == "smtps"
EMAIL_TIMEOUT = 10
CAN_SEND_MAIL = bool(EMAIL_HOST)
SITE_URL = environment.site_url()
_mail_domain = urlsplit(SITE_URL).hostname or ALLOWED_HOSTS[0].lstrip(".")
DEFAULT_FROM_EMAIL = environment.text("PYRAMIDE_MAIL_FROM", f"pyramidekabale@{_mail_domain}")
OPERATOR = environment.text("PYRAMIDE_OPERATOR")
CONTACT = environment.text("PYRAMIDE_CONTACT")
DATA_AUTHORITY = environment.text(
    "PYRAMIDE_DATA_AUTHORITY", "Datatilsynet, https://www.datatilsynet.dk"
)
# In a cookie, so that a guest needs no session and the repeat of a form is told the same. Only what
# overflows it, such as a moderator's list of new passwords, goes in the session.
MESSAGE_STORAGE = "django.contrib.messages.storage.fallback.FallbackStorage"

ACCOUNT_ADAPTER = "profiles.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "players.account.SignupForm",
    "login": "players.account.LoginForm",
    "change_password": "players.account.ChangePasswordForm",
    "reset_password_from_key": "players.account.ResetPasswordKeyForm",
}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*", *["email"] * CAN_SEND_MAIL]
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PRESERVE_USERNAME_CASING = False
ACCOUNT_SESSION_REMEMBER = True
# realtime/limits.py counts by address, with a share for each player.
ACCOUNT_RATE_LIMITS = {
    "signup": None,
    "login": None,
    "login_failed": None,  # players/account.py has the limit for a name.
    "reset_password": "5/m/key",
    "reset_password_from_key": None,
}

LANGUAGE_CODE = "da"
LANGUAGES = [("da", "Dansk"), ("en", "English")]
FORMAT_MODULE_PATH = "pyramide_site.formats"
LOCALE_PATHS = [data_folder.compiled_catalogues(ASSETS / "locale", DATA_DIR)]
TIME_ZONE = environment.time_zone()
DAYS_PREPARED = environment.number("PYRAMIDE_DAYS_PREPARED", 3, most=30)

# The origins of the browsers' own push services. The site sends to an address that a visitor
# supplies, so no operator's setting widens this.
PUSH_SERVICES = [
    r"https://(fcm\.googleapis|android\.googleapis|jmt17\.google)\.com(:443)?",
    r"https://updates\.push\.services\.mozilla\.com(:443)?",
    r"https://([a-z0-9-]+\.)+(push\.apple|notify\.windows)\.com(:443)?",
]

BACKUPS_KEPT = environment.number("PYRAMIDE_BACKUPS_KEPT", 7, most=1000)
BACKUP_DAYS = max(30, BACKUPS_KEPT + 1)  # The longest that any automatic backup is kept.
DEFAULT_BACKUP_FOLDER = "daily-backups"
_backup_folder = environment.text("PYRAMIDE_BACKUP_DIR", DEFAULT_BACKUP_FOLDER)
BACKUP_DIR = DATA_DIR / Path(_backup_folder).expanduser()
PRUNE_DAILY = environment.flag("PYRAMIDE_PRUNE_DAILY")
# By then a guest's cookie has expired, so they can't come back.
PRUNE_GUEST_DAYS = SESSION_COOKIE_AGE // (24 * 3600)
PRUNE_GAME_DAYS = 90

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {"staticfiles": {"BACKEND": "pyramide_site.web.static_files.Storage"}}

LOGGING = logs.configuration(environment.choice("PYRAMIDE_LOG_LEVEL", ("INFO", "WARNING", "ERROR")))
METRICS_HOST = environment.text("PYRAMIDE_METRICS_HOST", "127.0.0.1")
METRICS_PORT = environment.number("PYRAMIDE_METRICS_PORT", 0, most=65_000)

environment.refuse_misspellings()
