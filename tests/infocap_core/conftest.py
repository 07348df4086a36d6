import json

import pytest


@pytest.fixture
def save(tmp_path):
    """Writes bytes, text or a JSON value to a file, and gives its path."""

    def write(content, name="gesture.txt"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
