import asyncio

from app.web import concurrency


def serve(paths, monkeypatch, turn_seconds):
    """The most requests that were inside at once, and their order. `/waits` ends only after all others."""
    monkeypatch.setattr(concurrency, "TURN_SECONDS", turn_seconds)
    inside, order, most = set(), [], 0

    async def application(scope, receive, send):
        nonlocal most
        inside.add(id(scope))
        most = max(most, len(inside))
        await asyncio.sleep(0)
        while scope["path"] == "/waits" and len(order) < len(paths) - paths.count("/waits"):
            await asyncio.sleep(0.001)
        inside.remove(id(scope))
        order.append(scope["path"])
        if scope["path"] == "/fails":
            raise ValueError
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def main():
        gate = concurrency.ConcurrencyLimit(application)
        calls = (gate({"method": "GET", "path": path}, None, lambda _: asyncio.sleep(0)) for path in paths)
        await asyncio.gather(*calls, return_exceptions=True)

    asyncio.run(main())
    return most, order


def test_reads_go_in_order_a_few_at_a_time_and_a_failure_frees_its_turn(monkeypatch):
    paths = ["/fails"] * 3 + [f"/{number}" for number in range(8)]
    assert serve(paths, monkeypatch, 1000) == (concurrency.AT_ONCE, paths)


def test_requests_that_wait_hold_nobody_up(monkeypatch):
    _, order = serve(["/waits"] * 5 + ["/quick"], monkeypatch, 0.01)
    assert order[0] == "/quick"
