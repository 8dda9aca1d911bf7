"""What a rating and a refit cost on a throwaway site of simulated members, small and large.

Requests go through all of Django but no network, which would add the same to both sides of the ratio.
"""

import secrets
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from statistics import median
from types import ModuleType
from typing import Any

from django.core.management import call_command
from django.test import Client, override_settings
from django.urls import include, path, reverse
from threadpoolctl import threadpool_limits

from benchmarks.report import parser, show
from harness.servers import services
from harness.site import attach, clean_environment
from matching.maths.simulation import World

FEW, MANY = 40, 550  # ratings by one member, of the 600 cards of a gender


def with_an_empty_route() -> ModuleType:
    from rest_framework.decorators import api_view
    from rest_framework.response import Response

    urls = ModuleType("urls")
    empty = path("api/v1/empty/", api_view()(lambda request: Response({})))
    vars(urls)["urlpatterns"] = [path("", include("mkq.urls")), empty]
    return urls


def time_requests(member_id: int) -> dict[str, float]:
    """One member rates on and on, as the page does. Each figure is a ratio of medians, taken in turns."""
    from members.models import Member

    client = Client(headers={"Host": "localhost"})
    client.force_login(Member.objects.get(pk=member_id))
    seconds: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, request: Callable[..., Any], *arguments: Any) -> Any:
        start = time.perf_counter()
        response = request(*arguments)
        seconds[name].append(time.perf_counter() - start)
        assert response.status_code == 200, response
        return response

    answer = client.get(reverse("api:cards"), {"more": 3}).json()
    hand = [card["id"] for card in answer["cards"]]
    while answer["count"] < MANY:
        timed("empty", client.get, "/api/v1/empty/")
        url, body = (
            reverse("api:rating", args=[hand.pop(0)]),
            {"value": 1 + answer["count"] % 7, "waiting": hand},
        )
        answer = timed("rating", client.put, url, body, "application/json").json()
        hand += [card["id"] for card in answer["cards"]]
    return {
        f"rating_over_empty_{name}": median(seconds["rating"][part]) / median(seconds["empty"][part])
        for name, part in {"few": slice(FEW), "many": slice(-FEW, None)}.items()
    } | {"empty_ms": 1000 * median(seconds["empty"])}


def measure(sizes: tuple[int, ...]) -> dict[str, float]:
    from harness.population import populate
    from matching.tastes.refitting import load_vectors, refit_tastes
    from members.models import Community, Member, Pool

    figures: dict[str, float] = {}
    for size in sizes:
        community = Community.objects.create(name=str(size), pool=Pool.objects.create(name=str(size)))
        ids = populate(community, World(size - Member.objects.count()))
        start = time.perf_counter()
        refit_tastes(force=True)
        middle = time.perf_counter()
        load_vectors(Member.objects.all())
        measured = {"refit_seconds": middle - start, "load_seconds": time.perf_counter() - middle}
        with override_settings(ROOT_URLCONF=with_an_empty_route()):
            measured |= time_requests(int(ids[0]))
        figures |= {f"{name}_{size}": value for name, value in measured.items()}
    return figures


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL and Redis")
    arguments = options.parse_args()
    with ExitStack() as stack:
        environment = clean_environment() | {
            "EMAIL_URL": "dummymail://",
            "SECRET_KEY": secrets.token_hex(32),
            "MKQ_DATA_DIR": stack.enter_context(tempfile.TemporaryDirectory()),
        }
        if arguments.postgres:
            postgres, redis = stack.enter_context(services())
            environment |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        attach(environment)
        call_command("migrate", verbosity=0)
        call_command("collectstatic", verbosity=0, interactive=False)
        with threadpool_limits(1):
            show(measure((2_000,) if arguments.quick else (2_000, 10_000, 100_000)), as_json=arguments.json)


if __name__ == "__main__":
    main()
