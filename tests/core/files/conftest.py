import pytest

from mlstudio.core.files.tables import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read


@pytest.fixture(scope="session")
def cells():
    """A table as lists by column name: numbers, words, and None where missing."""

    def cell(column, value):
        if value != value:
            return None
        return value if column.levels is None else column.levels[int(value)]

    return lambda data: {c.name: [cell(c, v) for v in c.values.tolist()] for c in data.columns}


@pytest.fixture(scope="session")
def notes():
    return lambda data: {note.code: note.text for note in data.notes}
