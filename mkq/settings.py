"""Settings, from the environment or else from `mkq setup`. docs/configuration.md lists the variables."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from mkq.hosting import mail_providers, variables
from mkq.hosting.kept import kept_in
from mkq.hosting.logs import outage_in_one_line
from mkq.hosting.secret_key import stored_key

django_stubs_ext.monkeypatch()

env = variables.Variables()

# The mode

DEMO = env.read("MKQ_DEMO", variables.switch, default=False)
DATA_DIR = env.read("MKQ_DATA_DIR", variables.folder, default=user_data_path("mkq")).resolve()
if DEMO:
    # The demo reads no other variable, so that it can never reach a real site's services.
    DATA_DIR = DATA_DIR / "demo"
    env.ENVIRON = {}
else:
    env.ENVIRON = kept_in(DATA_DIR) | {name: value for name, value in os.environ.items() if value.strip()}

DATABASE_URL = env.read("DATABASE_URL", variables.database_url, default="")
REDIS_URL = env.read("REDIS_URL", variables.redis_url, default="")
EMBEDDED = not REDIS_URL
DEBUG = env.read("MKQ_DEBUG", variables.switch, default=False)
LOG_LEVEL = env.read("MKQ_LOG_LEVEL", variables.log_level, default="WARNING")

GIVEN_SECRET_KEY = env.str("SECRET_KEY", default="")
GIVEN_ADDRESS_KEY = env.str("MKQ_ADDRESS_KEY", default="")
if DATABASE_URL and not GIVEN_SECRET_KEY:
    raise ImproperlyConfigured(
        "DATABASE_URL is set, so set SECRET_KEY too, the same for every process. "
        "`openssl rand -hex 32` makes one; a site that ran on SQLite has one in its data folder."
    )
SECRET_KEY = GIVEN_SECRET_KEY or stored_key(DATA_DIR)
# Bans, blocks and never-match lists are hashed with this key, and are void if it changes.
ADDRESS_KEY = GIVEN_ADDRESS_KEY or SECRET_KEY
METRICS_TOKEN = env.str("MKQ_METRICS_TOKEN", default="")

# The site

SITE_NAME = env.read("MKQ_NAME", variables.one_line, default="MKQ")
PUBLIC_URL = env.read("MKQ_URL", variables.site_url, default="")
SITE_URL = PUBLIC_URL or "http://localhost:8000"
_site = urlsplit(SITE_URL)

ALLOWED_HOSTS = [_site.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "mkq.errors.form_expired"
SESSION_ENGINE = "members.models.sessions"
SESSION_COOKIE_AGE = 60 * 60 * 24 * 60
# Cookies ignore ports, and the demo may run beside a real site.
SESSION_COOKIE_NAME = "mkq_demo_session" if DEMO else "mkq_session"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _site.scheme == "https"
SECURE_SSL_HOST = _site.netloc  # https://localhost:8000 would lead nowhere
SECURE_REDIRECT_EXEMPT = [r"^health/"]
SECURE_HSTS_SECONDS = 60 * 60 * 24 * 365 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT

INSTALLED_APPS = [
    "mkq.apps.MkqConfig",
    "mkq.hosting",
    "mkq.staff",
    "mkq.launch",
    "mkq.apps.MkqAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "mkq.apps.MkqStaticFilesConfig",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.headless",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "allauth.socialaccount.providers.saml",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "common",
    "organiser",
    "members",
    "about",
    "notifications",
    "contours",
    "matching",
    "chat",
    "safety",
    *(["mkq.demo"] if DEMO else []),
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "mkq.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "members.languages.member_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "members.login.expiry.back_to_the_form",
    "mkq.middleware.no_blank_refusals",
    "mkq.middleware.member_time_zone",
    "members.visits.note_visits",
    "safety.erased.ErasedMeanwhile",
]

ROOT_URLCONF = "mkq.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("de", "Deutsch"), ("es", "Español"), ("fr", "Français")]
TIME_ZONE = env.read("MKQ_TIME_ZONE", variables.time_zone, default="UTC")

# Pages. A wheel carries the templates and static files inside the package, a checkout beside it.

_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
LOCALE_PATHS = [_assets / "locale"]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "mkq.context.site",
            ],
        },
    }
]
FORM_RENDERER = "common.forms.Renderer"
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [] if _assets == _package else [_assets / "static"]  # Django finds an app's own
WHITENOISE_SKIP_COMPRESS_EXTENSIONS = ["map", "png"]
STORAGES = {"staticfiles": {"BACKEND": "mkq.hosting.static_files.StaticFiles"}}

# A photo must never touch the disk. Django spills bodies past this size, so mkq.asgi refuses them first.
FILE_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]

# The database

DATABASES: dict[str, Any]
if DATABASE_URL:
    _postgres = env.db_url_config(DATABASE_URL, engine="common.postgres")
    _pool = {
        "min_size": 1,
        "max_size": env.read("MKQ_DATABASE_CONNECTIONS", variables.count, default=10),
        # By default its retries back off for minutes, and outlast the outage. A request starts anew.
        "reconnect_timeout": 3,
    }
    _options = {"connect_timeout": 10, "pool": _pool} | _postgres.get("OPTIONS", {})
    DATABASES = {"default": _postgres | {"OPTIONS": _options}}
else:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "mkq.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY",
            },
        }
    }

# Cache, sockets and tasks. Nothing here is durable: whatever is lost is redone from the database.

CACHES: dict[str, Any]
CHANNEL_LAYERS: dict[str, Any]
if EMBEDDED:
    _memory = {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
    CACHES = {"default": _memory}
    CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
    CELERY_BROKER_URL = "memory://localhost"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}
else:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"pool_class": "common.redis_pool.SharedPool"},
        }
    }
    CHANNEL_LAYERS = {
        "default": {
            # A nudge costs one command here, and several in the layer that keeps queues.
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {
                # redis-py would otherwise time out a receiver that has idled for five seconds.
                "hosts": [{"address": REDIS_URL, "socket_timeout": None}],
                # Channels are shared by all of a Redis's databases, and so by any other site on it.
                "prefix": f"mkq{urlsplit(REDIS_URL).path.strip('/') or 0}",
            },
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    # Unlike the other clients, Celery checks no certificate unless it is told to.
    CELERY_BROKER_USE_SSL = REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": "required"}
# For what every page reads: it costs no round trip, and outlasts an outage of Redis.
CACHES["process"] = {
    "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
    "LOCATION": "process",
    "TIMEOUT": 10,
}

# Mail. Everything that Django sends lands in the outbox, which delivers through MAIL_TRANSPORT.

EMAIL_URL = env.read("EMAIL_URL", variables.email_url, default="")
_mail = variables.mail_settings(EMAIL_URL)
MAIL_TRANSPORT = _mail.pop("EMAIL_BACKEND", "notifications.printed.PrintedMail")
MAIL_OPTIONS = _mail.pop("MAIL_OPTIONS", {})
vars().update(_mail)
EMAIL_BACKEND = "notifications.backend.OutboxBackend"
EMAIL_TIMEOUT = 15
MAIL_PATIENCE = 90  # for the answer to a whole mail
ANYMAIL = {"REQUESTS_TIMEOUT": (EMAIL_TIMEOUT, MAIL_PATIENCE)}
MAIL_QUOTA = env.read("MKQ_MAIL_QUOTA", mail_providers.quota, default=mail_providers.usual_quota(_mail))
MAIL_CONNECTIONS = env.read(
    "MKQ_MAIL_CONNECTIONS", variables.count, default=mail_providers.usual_connections(_mail)
)
GIVEN_SENDER = env.read("MKQ_FROM_EMAIL", variables.sender, default="")
DEFAULT_FROM_EMAIL = variables.from_header(GIVEN_SENDER, site_name=SITE_NAME, site_url=SITE_URL)

# Accounts

AUTH_USER_MODEL = "members.Member"
AUTHENTICATION_BACKENDS = ["members.accounts.ConfirmedAccounts"]
PASSWORD_HASHERS = ["members.passwords.Argon2id", "members.passwords.OldHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["MinimumLength", "CommonPassword", "NumericPassword"]
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

ACCOUNT_ADAPTER = "members.login.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "members.login.forms.SignupForm",
    "login": "members.login.forms.LoginForm",
    "reset_password": "members.login.forms.ResetPasswordForm",
    "reset_password_from_key": "members.login.forms.ResetPasswordKeyForm",
    "change_password": "members.login.forms.ChangePasswordForm",
}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "mandatory"  # allauth hides who is a member only when this is so
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = True
ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = True
ACCOUNT_PASSWORD_RESET_BY_CODE_ENABLED = True
ACCOUNT_PASSWORD_RESET_BY_CODE_TIMEOUT = 15 * 60
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
# A whole campus may share one IP address, so the tight limits are those per email address.
# allauth has one of its own, of 20 or 30 a minute per IP address, for any step that is not named here.
ACCOUNT_RATE_LIMITS = {
    "signup": "1000/m/ip",
    "login": "3000/m/ip",
    "login_failed": "5/5m/key",
    "reset_password": "1000/m/ip,5/h/key",
    "reset_password_from_key": "1000/m/ip",
    "confirm_email": "3/m/key,10/h/key",
    "request_login_code": "3/m/key,10/h/key",
}
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "code"]  # a code only for those with no password
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 15 * 60  # of that code
SOCIALACCOUNT_ADAPTER = "members.sign_on.adapter.SignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {"saml": {"provider_class": "members.sign_on.adapter.SamlProvider"}}
MFA_SUPPORTED_TYPES = ["webauthn", "totp", "recovery_codes"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_TOTP_ISSUER = SITE_NAME
MFA_TOTP_TOLERANCE = 1  # a code still counts for half a minute after the app has moved on
MFA_FORMS = {
    "authenticate": "members.login.second_factors.AuthenticateForm",
    "activate_totp": "members.login.second_factors.ActivateAppForm",
    "add_webauthn": "members.login.second_factors.AddPasskeyForm",
    "authenticate_webauthn": "members.login.second_factors.PasskeyAsSecondFactorForm",
    "login_webauthn": "members.login.second_factors.PasskeyLoginForm",
}
MFA_RATE_LIMITS = {"webauthn_login": "3000/m/ip"}
HEADLESS_CLIENTS = ["app"]

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "members.api.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["members.api.access.IsMember"],
    "DEFAULT_PARSER_CLASSES": ["common.small_json.SmallJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "common.api.base.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "common.api.schema.Schema",
    "EXCEPTION_HANDLER": "common.api.errors.respond_to_error",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": f"{SITE_NAME} API",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "GenderEnum": "members.models.Gender",
        "ReportReasonEnum": "safety.models.Report.Reason",
        "RoundStateEnum": "matching.models.rounds.Round.State",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "mkq.hosting.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "channels_redis.pubsub": {"filters": [outage_in_one_line]},
        # Below this level, these name each socket's IP address, push endpoint and pooled connection.
        **{name: {"level": "WARNING"} for name in ["uvicorn.error", "urllib3", "psycopg"]},
    },
}
