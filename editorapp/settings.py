"""All settings. docs/operating.md lists those that the environment can change."""

from pathlib import Path

from editorapp import environment

_PACKAGE = Path(__file__).resolve().parent
_IS_CHECKOUT = not (_PACKAGE / "templates").is_dir()  # A wheel has them inside the package.
_ASSETS = _PACKAGE.parent if _IS_CHECKOUT else _PACKAGE

TANZAKU_HOME = environment.data_folder(_ASSETS / "data" if _IS_CHECKOUT else Path("~/.tanzaku"))
TANZAKU_IDLE_SECONDS = environment.seconds("TANZAKU_IDLE_SECONDS", 60)
TANZAKU_CLAIM_SECONDS = environment.seconds("TANZAKU_CLAIM_SECONDS", 900)

SECRET_KEY = environment.secret_key(TANZAKU_HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "editorapp.urls"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "editorapp.articles",
    "editorapp.drafting",
    "editorapp.desk",
    "editorapp.studies",
    "editorapp.operations",
]
MIDDLEWARE = [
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
            ]
        },
    }
]

DATABASES = {
    "default": {
        "CONN_MAX_AGE": None,
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": TANZAKU_HOME / "tanzaku.sqlite3",
        "OPTIONS": {
            # Together these make writers queue up, where they would fail as "database is locked".
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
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
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"unexpected": {"()": "editorapp.operations.logs.OnlyUnexpected"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR", "filters": ["unexpected"]},
        "waitress.queue": {"level": "ERROR"},
    },
}
