import pytest

import wekabridge as wb


@pytest.fixture
def read_text(tmp_path):
    """Save text byte for byte and read it back as a Dataset."""

    def read(text, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return wb.read(path, **options)

    return read
