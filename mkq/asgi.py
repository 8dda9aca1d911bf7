import gc
import os
import warnings

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mkq.settings")
pages = get_asgi_application()

# WhiteNoise streams files synchronously. Ours are small, so Django may as well read them whole.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")


def _application() -> object:
    """Built in a function, as these imports need the apps loaded."""
    from channels.routing import ProtocolTypeRouter

    from chat.routing import sockets
    from mkq.hosting.entrance import guarded

    return ProtocolTypeRouter({"http": guarded(pages), "websocket": sockets})


application = _application()

# A full collection stops every socket. Keep what is loaded out of them, and have them seldom.
gc.freeze()
gc.set_threshold(50_000)
