from tests.bridge.processes import launch, run  # noqa: F401
