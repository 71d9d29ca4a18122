"""Django settings, with secure defaults. docs/operation/settings.md lists the variables."""

from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote, urlsplit

import django_stubs_ext
from django.http.request import split_domain_port
from django.utils.csp import CSP
from platformdirs import user_cache_path, user_data_path

from config import environment
from config.data_directory import READ_ONLY_VARIABLE, initialize_data_directory, read_secret_key
from config.environment import env

django_stubs_ext.monkeypatch()

DATA_DIR = environment.read_path("LEVELSHELF_HOME") or user_data_path("levelshelf", appauthor=False)
MODELS_DIR = environment.read_path("LEVELSHELF_MODELS") or user_cache_path(
    "levelshelf", appauthor=False
)
PARSER = env.str("LEVELSHELF_PARSER", "").lower() or "spacy"
FREQUENCY_LIST_PATH = environment.read_path("LEVELSHELF_FREQUENCY_LIST")
COLLECTION_URL = env.str("LEVELSHELF_COLLECTION_URL", "")

# The wheel has templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE_DIR = Path(__file__).resolve().parent
_ASSETS_DIR = _PACKAGE_DIR if (_PACKAGE_DIR / "templates").is_dir() else _PACKAGE_DIR.parent

if not env.bool(READ_ONLY_VARIABLE, False):
    initialize_data_directory(DATA_DIR)
SECRET_KEY = env.str("LEVELSHELF_SECRET_KEY", "") or read_secret_key(DATA_DIR)
DEBUG = env.bool("LEVELSHELF_DEBUG", False)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *environment.read_host_names("LEVELSHELF_HOSTS"),
]

PUBLIC_URL = environment.read_public_url("LEVELSHELF_URL")
# X-Forwarded-Proto and X-Forwarded-For are trusted only from this address (see config.server).
PROXY_ADDRESS = environment.read_proxy_address("LEVELSHELF_PROXY")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

INSTALLED_APPS = [
    "config",
    "scoring",
    "annotation",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "config.middleware.disable_caching",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.middleware.DraftSavingLoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "config.middleware.RequestLimitMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
CSRF_FAILURE_VIEW = "config.error_views.handle_csrf_failure"
FORM_RENDERER = "config.forms.FormRenderer"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
# Installing ninja as an app would import it, and slow down every command.
STATICFILES_DIRS = [
    _ASSETS_DIR / "static",
    distribution("django-ninja").locate_file("ninja/static"),
]
WHITENOISE_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database_config = environment.read_database_config("DATABASE_URL") or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "levelshelf.sqlite3",
}
if _database_config["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes writers wait for the lock. A deferred transaction that reads and then writes
    # fails immediately if the database is locked.
    _database_config["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; "
        "PRAGMA temp_store=MEMORY",
    }
DATABASES = {"default": {**_database_config, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

BROKER_FILE = DATA_DIR / "broker.sqlite3"
# The path is quoted because kombu splits a URL at ";", and SQLAlchemy interprets "?" and "%".
CELERY_BROKER_URL = (
    environment.read_redis_url("REDIS_URL") or f"sqla+sqlite:///{quote(str(BROKER_FILE))}"
)
if CELERY_BROKER_URL.startswith("rediss:"):
    # By default, kombu accepts any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
if CELERY_BROKER_URL.startswith("redis"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 5}
CELERY_TASK_DEFAULT_QUEUE = "levelshelf"
CELERY_TASK_IGNORE_RESULT = True
# Pending work is stored in the database and lost messages are resent, so requests need not block
# on publish retries.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# 0 disables the prefetch limit; a solo worker processes one message at a time regardless. With a
# limit, the worker stops consuming after a failed acknowledgement, such as after a Redis restart.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

AUTH_USER_MODEL = "annotation.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "library"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
# Cookies ignore ports, so the default names would collide with other Django sites on this machine.
SESSION_COOKIE_NAME = "levelshelf_session"
CSRF_COOKIE_NAME = "levelshelf_csrf"
DATA_UPLOAD_MAX_MEMORY_SIZE = 25 * 2**20
# Well above the upload form's limit, so that users see the form's more specific error.
DATA_UPLOAD_MAX_NUMBER_FILES = 2000

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "annotation.accounts.lockout.get_lockout_key"
AXES_LOCKOUT_CALLABLE = "annotation.accounts.lockout.render_lockout_response"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_SENSITIVE_PARAMETERS = ["username"]
# Holds the rate limit counters, which the default MAX_ENTRIES of 300 could evict.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = environment.read_time_zone("LEVELSHELF_TIME_ZONE")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
