"""A place that only a property names is granted: the event log's folder, and a stream's checkpoints."""

import pytest
from py4j.protocol import Py4JJavaError

from spark.claims import ORDERS, OUTPUT
from spark.jobs import s3a

EVENTS, CHECKPOINTS = "s3://lake/spark/events/", "s3://lake/checkpoints/orders/"


def logging_events(rolling=False):
    properties = {
        "spark.eventLog.enabled": True,
        "spark.eventLog.dir": EVENTS,
        "spark.eventLog.rolling.enabled": rolling,
    }
    return {"sparkConf": properties}


@pytest.mark.parametrize(
    ("rolling", "existing"),
    [
        pytest.param(False, EVENTS, id="plain"),
        pytest.param(True, EVENTS, id="rolling", marks=pytest.mark.full),
        pytest.param(False, f"{EVENTS}earlier", id="beside an earlier log", marks=pytest.mark.full),
    ],
)
def test_the_event_log_is_written(jobs, lake, rolling, existing):
    lake.put(existing)
    application = jobs.start(jobParams=logging_events(rolling)).spark.sparkContext.applicationId

    jobs.end()

    logs = {name: body for name, body in lake.files(EVENTS).items() if body}
    assert list(logs) == [f"eventlog_v2_{application}/events_1_{application}" if rolling else application]
    assert b"SparkListenerApplicationEnd" in logs.popitem()[1]


def test_the_event_logs_folder_must_exist(jobs, proxy):
    with pytest.raises(Py4JJavaError, match=f"FileNotFoundException.*{EVENTS.removesuffix('/')}"):
        jobs.start(jobParams=logging_events())
    assert proxy.denied == []


@pytest.mark.usefixtures("orders")
@pytest.mark.parametrize(
    ("spec", "options"),
    [
        pytest.param(
            {"access": {"read": [ORDERS], "write": [CHECKPOINTS]}},
            {"checkpointLocation": s3a(CHECKPOINTS)},
            id="in access",
            marks=pytest.mark.full,
        ),
        pytest.param(
            {
                "access": {"read": [ORDERS]},
                "jobParams": {"sparkConf": {"spark.sql.streaming.checkpointLocation": s3a(CHECKPOINTS)}},
            },
            {"queryName": "orders"},
            id="in a property",
        ),
    ],
)
def test_a_stream_resumes_from_a_checkpoint_that_is_named(jobs, lake, spec, options):
    def run():
        job = jobs.start(outputUri=OUTPUT, **spec)
        source = job.spark.readStream.schema("id long, day int").parquet(s3a(ORDERS))
        source.writeStream.options(**options).trigger(availableNow=True).start(job.output).awaitTermination()
        return job.read(job.output)

    assert run() == [0, 1, 2, 3]
    lake.put(f"{ORDERS}day=2/part-0.parquet", lake.files(ORDERS)["day=1/part-0.parquet"])

    assert run() == [0, 1, 1, 2, 3, 3]
    assert any(name.endswith("commits/1") for name in lake.files(CHECKPOINTS))
