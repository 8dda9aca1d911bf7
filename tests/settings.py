"""The real settings, pointed at throwaway places.

With DATABASE_URL and REDIS_URL set, tests make their own databases on that PostgreSQL,
and use and empty Redis's databases from 8 upwards.
"""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

for _name in [name for name in os.environ if name.startswith("MKQ_") or name == "EMAIL_URL"]:
    del os.environ[_name]
os.environ["MKQ_DATA_DIR"] = tempfile.mkdtemp(prefix="mkq-test-")
atexit.register(shutil.rmtree, os.environ["MKQ_DATA_DIR"], ignore_errors=True)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores are busy with other tests
os.environ["SECRET_KEY"] = "a key for tests, long enough for the deployment checks to accept it"

LIVE_REDIS_URL = ""
if os.environ.get("REDIS_URL"):
    _first = 8 + 2 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    _server = urlsplit(os.environ["REDIS_URL"])
    os.environ["REDIS_URL"], LIVE_REDIS_URL = (
        _server._replace(path=f"/{_first + n}").geturl() for n in (0, 1)
    )

from mkq.settings import *  # noqa: E402, F403
from mkq.settings import CACHES, DATA_DIR, DATABASE_URL, DATABASES  # noqa: E402

if DATABASE_URL:
    del DATABASES["default"]["OPTIONS"]["pool"]  # the `site` fixture switches databases
    DATABASES["default"]["TEST"] = {"NAME": "test_mkq"}
else:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}  # a file, for threads to share

STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
WHITENOISE_AUTOREFRESH = WHITENOISE_USE_FINDERS = True
MAIL_TRANSPORT = "django.core.mail.backends.locmem.EmailBackend"
# Tests on the `site` fixture have a real worker. The others run a task where it is queued.
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True

# Or a count of queries would depend on when the site's settings are read again.
CACHES["process"]["TIMEOUT"] = None
