"""One moto, one proxy and one JVM, for all the tests of this folder."""

import sys
from collections.abc import Iterator

import pytest
import requests

from harness.paths import WORK
from harness.processes import Server, new_port
from harness.proxy import Proxy
from harness.spark import Spark
from harness.waiting import TIMEOUT_SECONDS
from spark.claims import ADMINISTRATOR, ORDERS
from spark.jobs import Jobs
from spark.lake import Lake

# The release that is installed without `--full`.
HADOOP = "3.3.4"


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "hadoop" not in metafunc.fixturenames:
        return
    chosen = metafunc.definition.get_closest_marker("hadoop")
    one_worker = pytest.mark.xdist_group("spark")
    releases = [
        pytest.param(release, marks=[one_worker] if release == HADOOP else [one_worker, pytest.mark.full])
        for release in (chosen.args if chosen else (HADOOP, "3.4.1"))
    ]
    metafunc.parametrize("hadoop", releases)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Orders the tests so that each JVM starts once: by release, and last those that run `spark-submit`."""

    def turn(item: pytest.Item) -> tuple[bool, str]:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        return item.path.name == "test_submit.py", parameters.get("hadoop", "")

    items.sort(key=turn)


@pytest.fixture(scope="session")
def moto() -> Iterator[Lake]:
    port = new_port()
    server = Server(
        [sys.executable, "-m", "moto.server", "--host=127.0.0.1", f"--port={port}"], WORK / f"moto-{port}.log"
    )
    server.wait_for_port(port)
    yield Lake(f"http://127.0.0.1:{port}")
    server.kill()


@pytest.fixture
def lake(moto: Lake) -> Lake:
    """Has only the empty bucket `lake`."""
    requests.post(f"{moto.url}/moto-api/reset", timeout=TIMEOUT_SECONDS).raise_for_status()
    moto.create_bucket("lake")
    return moto


@pytest.fixture(scope="session")
def shared_proxy() -> Iterator[Proxy]:
    proxy = Proxy()
    yield proxy
    proxy.close()


@pytest.fixture
def proxy(shared_proxy: Proxy) -> Iterator[Proxy]:
    shared_proxy.faults.clear()
    yield shared_proxy
    assert shared_proxy.faults == [], "the proxy could not judge these"


@pytest.fixture(scope="session")
def spark(shared_proxy: Proxy) -> Iterator[Spark]:
    spark = Spark(WORK / "spark", shared_proxy.url)
    yield spark
    spark.stop()


@pytest.fixture
def jobs(spark: Spark, hadoop: str, proxy: Proxy, lake: Lake) -> Iterator[Jobs]:
    jobs = Jobs(spark, hadoop, proxy, lake)
    yield jobs
    jobs.end()


@pytest.fixture
def orders(jobs: Jobs, lake: Lake) -> None:
    """Puts IDS in ORDERS, by day, and a sibling folder and an object beside it. No folder has a marker."""
    folder = WORK / "orders"
    if not folder.exists():
        jobs.start_as(ADMINISTRATOR).rows().write.partitionBy("day").parquet(str(folder))
    even, odd = (file.read_bytes() for file in sorted(folder.glob("day=*/*.parquet")))
    lake.put(f"{ORDERS}day=0/part-0.parquet", even)
    lake.put(f"{ORDERS}day=1/part-0.parquet", odd)
    lake.put("s3://lake/raw/orders-private/part-0.parquet", even)
    lake.put("s3://lake/raw/rates.parquet", odd)
