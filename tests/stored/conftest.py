import pytest

from tests.stored import tour


@pytest.fixture(scope="session")
def toured(spark, tmp_path_factory):
    """The tour's folder, made by today's code, and its answers. Copy the folder before writing to it."""
    folder = tmp_path_factory.mktemp("tour")
    tour.write_inputs(folder)
    return folder, tour.answers(folder, tour.MAKING + tour.ASKING)
