import io

import openpyxl
import pytest

from spacy_semgraph.datafiles import ReadOptions, read_table
from spacy_semgraph.errors import DataError


@pytest.fixture
def write(tmp_path):
    def write(content, name="pairs.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Read content as a table."""

    def read(content, name="pairs.txt", **options):
        return read_table(write(content, name), ReadOptions(**options))

    return read


@pytest.fixture
def pairs(read):
    """Read content that has no bad rows, as (sentence, program) pairs."""

    def pairs(content, name="pairs.txt", **options):
        table = read(content, name, **options)
        assert table.problems == []
        return [(row.text, row.program) for row in table.rows]

    return pairs


@pytest.fixture
def refusal(read):
    """The message with which content is refused."""

    def refusal(content, name="pairs.txt", **options):
        with pytest.raises(DataError) as caught:
            read(content, name, **options)
        return str(caught.value)

    return refusal


@pytest.fixture(scope="session")
def workbook():
    """Make the bytes of a workbook from the rows of each sheet."""

    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        buffer = io.BytesIO()
        book.save(buffer)
        return buffer.getvalue()

    return workbook
