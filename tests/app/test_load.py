from concurrent.futures import ThreadPoolExecutor


def test_a_hundred_clients_at_once_all_get_their_answers(start_server):
    with start_server("--no-worker") as server:

        def work(number):
            created = server.api.post("/api/v1/speakers", json={"name": f"Speaker {number}"})
            return created.status_code, server.api.get("/jobs").status_code

        with ThreadPoolExecutor(100) as pool:
            assert set(pool.map(work, range(150))) == {(201, 200)}
