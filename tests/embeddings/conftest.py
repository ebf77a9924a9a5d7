from tests.model.conftest import embedded_run  # noqa: F401
