"""Delta Lake tables in a granted folder."""

import pytest

from spark.claims import ADMINISTRATOR, OUTPUT
from spark.jobs import DELTA, IDS


def test_a_table_is_created_and_merged_into(jobs):
    job = jobs.start(outputUri=OUTPUT, jobParams={"sparkConf": DELTA})

    job.rows().write.format("delta").save(job.output)
    job.sql(
        f"merge into delta.`{job.output}` as old using (select 9L as id, 1 as day) as new on old.id = new.id "
        "when not matched then insert *"
    )

    assert job.read(job.output, "delta") == [*IDS, 9]


@pytest.mark.full
def test_a_table_is_read_under_a_read_grant(jobs):
    owner = jobs.start_as(ADMINISTRATOR, DELTA)
    owner.rows().write.format("delta").save(owner.output)

    assert jobs.start(access={"read": [OUTPUT]}, jobParams={"sparkConf": DELTA}).read(OUTPUT, "delta") == IDS


@pytest.mark.full
def test_a_vacuum_deletes_replaced_files(jobs, lake):
    def data_files():
        return [name for name in lake.files(OUTPUT) if name.startswith("part-")]

    properties = DELTA | {"spark.databricks.delta.retentionDurationCheck.enabled": "false"}
    job = jobs.start(outputUri=OUTPUT, jobParams={"sparkConf": properties})
    for _ in range(2):
        job.rows().write.format("delta").mode("overwrite").save(job.output)
    assert len(data_files()) == 2

    job.sql(f"vacuum delta.`{job.output}` retain 0 hours")

    assert len(data_files()) == 1
    assert job.read(job.output, "delta") == IDS
