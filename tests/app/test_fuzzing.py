"""Schemathesis on every operation of the API, in an archive that has things for small ids to find."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

EXAMPLES = int(os.environ.get("TEST_FUZZ_EXAMPLES", 4))
schemathesis.serializer.alias("application/offset+octet-stream", "application/octet-stream")


def test_no_request_is_a_server_error(demo_archive, application, client):
    """No job runs here, so nothing is sent to the alert destinations that it makes up."""
    schema = schemathesis.openapi.from_dict(application.openapi())
    schema.app = application
    operations = [result.ok() for result in schema.get_all_operations()]
    # The test's own token must outlive it, and deletions come last.
    operations.sort(key=lambda each: (each.method == "delete", "/tokens" in each.path, -len(each.path)))
    failures = []

    for operation in operations:
        for mode in schemathesis.GenerationMode:

            @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(operation.as_strategy(generation_mode=mode))
            def send(case):
                if case.path.endswith("/voice-searches"):
                    case.query["wait"] = 0  # for a worker that never comes
                known = {name: 1 for name in case.path_parameters or {} if name.endswith("_id")}
                for ids in ({}, known) if known else ({},):
                    case.path_parameters.update(ids)
                    answer = case.call(headers={"Authorization": client.headers["Authorization"]})
                    assert answer.status_code < 500, answer.text

            try:
                send()
            except Exception as error:
                error.add_note(operation.label)
                failures.append(error)
    if failures:
        raise ExceptionGroup("requests that failed", failures)
