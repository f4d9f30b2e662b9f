"""The loop of a peer in Python. src/peer.rs describes the protocol."""

import statistics
import sys
import time
from collections.abc import Callable

Call = Callable[[], object]


def median_us(call: Call, wait: Call) -> float:
    """The same rule as src/timing.rs."""

    def round_us(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        wait()
        return (time.perf_counter() - start) * 1e6 / calls

    spent, warm_calls = 0.0, 0
    while spent < 20_000:
        spent += round_us(1)
        warm_calls += 1
    return statistics.median(round_us(min(30, warm_calls)) for _ in range(7))


def serve(
    version: str, prepare: Callable[[str, str, str], Call | None], wait: Call = lambda: None, spin_seconds: float = 0
) -> None:
    """`prepare` runs a case from one file to the other, and returns the call to time.

    No answer is given while the library's idle threads still spin, since they would slow whoever is timed next.
    """
    print(version, flush=True)
    call: Call | None = None
    orders = (line.rstrip("\n") for line in sys.stdin)
    for order in orders:
        if order == "time" and call is not None:
            answer = str(median_us(call, wait))
        else:
            call = prepare(order, next(orders), next(orders))
            answer = "ready" if call else "none"
        time.sleep(spin_seconds)
        print(answer, flush=True)
