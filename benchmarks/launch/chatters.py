"""Members who chat meanwhile."""

import asyncio
import time
from pathlib import Path

import numpy as np

from benchmarks.chat import PATIENCE, Crowd

MESSAGES_A_SECOND = 10


def chat_while(port: int, logins: list[tuple[str, str]], flag: Path) -> dict[str, float]:
    """In a process of its own, so that the newcomers' browsers add nothing to its delays."""

    async def chat() -> dict[str, float]:
        crowd, rng = Crowd(port), np.random.default_rng(0)
        await crowd.open(logins)
        crowd.reading = True
        flag.touch()
        while flag.exists():
            await asyncio.sleep(rng.exponential(1 / MESSAGES_A_SECOND))
            await crowd.say(int(rng.integers(len(logins))))
        await crowd.wait_for_stragglers(until=time.perf_counter() + PATIENCE)
        return {"chat_p95_seconds": crowd.milliseconds(95, reading=True) / 1000, "chat_lost": crowd.lost()}

    return asyncio.run(chat())
