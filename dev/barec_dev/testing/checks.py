"""What the test cells of every notebook share: expected refusals, scratch folders and the real data's whereabouts."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from barec.core.errors import BarecError


@contextmanager
def refuses(*fragments: str) -> Iterator[None]:
    """Assert that the block raises a `BarecError` whose message holds every fragment."""
    try:
        yield
    except BarecError as error:
        for fragment in fragments:
            assert fragment in str(error), f"{fragment!r} is not in: {error}"
    else:
        raise AssertionError(f"Nothing was refused; expected {fragments}")


def scratch() -> Path:
    """A new empty folder that is removed when Python exits."""
    folder = Path(tempfile.mkdtemp(prefix="barec-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


# Real corpora are other people's and are not in this repository. Cells flagged `testdata` find them through
# `BAREC_TESTDATA`; `data/README.md` says what that folder holds.
def testdata(name: str) -> Path:
    """A file or folder of the real data."""
    if "BAREC_TESTDATA" not in os.environ:
        raise BarecError(f"Set BAREC_TESTDATA to the folder that holds {name}; see data/README.md.")
    return Path(os.environ["BAREC_TESTDATA"]) / name
