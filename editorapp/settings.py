"""All settings. docs/operating.md lists those that the environment can change."""

from pathlib import Path
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from editorapp import environment
from summarizer.verifier.adapter import SHIPPED

_PACKAGE = Path(__file__).resolve().parent
_IS_CHECKOUT = not (_PACKAGE / "templates").is_dir()  # A wheel has them inside the package.
_ASSETS = _PACKAGE.parent if _IS_CHECKOUT else _PACKAGE

TANZAKU_COMMAND = "manage.py" if _IS_CHECKOUT else "tanzaku"  # For messages.
TANZAKU_HOME = environment.data_folder(_ASSETS / "data" if _IS_CHECKOUT else Path("~/.tanzaku"))
TANZAKU_IDLE_SECONDS = environment.seconds("TANZAKU_IDLE_SECONDS", 60)
TANZAKU_CLAIM_SECONDS = environment.seconds("TANZAKU_CLAIM_SECONDS", 900)
TANZAKU_HELP_SECONDS = environment.seconds("TANZAKU_HELP_SECONDS", 15)
TANZAKU_TICK_SECONDS = environment.seconds("TANZAKU_TICK_SECONDS", 10)
TANZAKU_SILENCE_SECONDS = environment.seconds("TANZAKU_SILENCE_SECONDS", 15)
TANZAKU_HEARTBEAT_SECONDS = TANZAKU_SILENCE_SECONDS / 5
TANZAKU_URL = environment.public_origin()
TANZAKU_VERIFIER = environment.verifier("TANZAKU_VERIFIER", SHIPPED)
TANZAKU_VERIFIER_BASE = environment.optional_path("TANZAKU_VERIFIER_BASE")
REDIS_URL = environment.redis_url()

SECRET_KEY = environment.secret_key(TANZAKU_HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "editorapp.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 2**20  # Files aside. The longest article takes 1.2 MB in a form.

if TANZAKU_URL:  # Behind a proxy, which ends TLS and says so in X-Forwarded-Proto.
    SECURE_SSL_HOST = urlsplit(TANZAKU_URL).netloc
    ALLOWED_HOSTS.append(split_domain_port(SECURE_SSL_HOST)[0])
    CSRF_TRUSTED_ORIGINS = [TANZAKU_URL]
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # HSTS for subdomains, and the preloading that needs it, would bind hosts that are not
    # Tanzaku's. That is for the domain's owner to decide, at the proxy.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "editorapp.jobs",
    "editorapp.audit",
    "editorapp.articles",
    "editorapp.drafting",
    "editorapp.desk",
    "editorapp.delivery",
    "editorapp.studies",
    "editorapp.learning",
    "editorapp.sources",
    "editorapp.erasure",
    "editorapp.api",
    "editorapp.accounts",
    "editorapp.operations",
]
MIDDLEWARE = [
    "editorapp.middleware.security_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "editorapp.desk.navigation.navigation",
                "editorapp.studies.navigation.navigation",
                "editorapp.learning.navigation.navigation",
            ]
        },
    }
]

DATABASES = {"default": environment.database(TANZAKU_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]

# The default classes are for the desk's own calls. The public API's are in its `BaseView`.
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "editorapp.api.schema.ApiSchema",
    "COMPACT_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tanzaku API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "PATH_CONVERTER_OVERRIDES": {"id": int, "key": str},
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "PREPROCESSING_HOOKS": ["editorapp.api.schema.public_endpoints"],
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "AUTHENTICATION_WHITELIST": [],
    "SECURITY": [{"token": []}],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
}

TIME_ZONE = environment.time_zone("TANZAKU_TIME_ZONE", "Asia/Tokyo")
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LOCALE_PATHS = [_PACKAGE / "locale"]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # There is no build step, so nothing to collect.
WHITENOISE_MAX_AGE = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "editorapp.operations.logs.SafeFormatter"}},
    "filters": {"unexpected": {"()": "editorapp.operations.logs.UnexpectedStatusFilter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR", "filters": ["unexpected"]},
        "django.security.RequestDataTooBig": {"filters": ["unexpected"]},
        "waitress.queue": {"level": "ERROR"},
    },
}
