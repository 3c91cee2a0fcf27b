"""Compute the ruler of real reading matter:  python scripts/ruler.py DATA

DATA is a folder of BAREC's splits as CSV files, with their `Source`, `Book` and `Document` columns.
"""

import json
import sys
from pathlib import Path

from barec.core.files import atomic
from barec.grading.ruler import RULER, labelled_sentences, measured_bands

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    bands = measured_bands(labelled_sentences(Path(sys.argv[1])))
    with atomic(RULER) as draft:
        draft.write_text(json.dumps([band._asdict() for band in bands], indent=1) + "\n", encoding="utf-8")
    print(*bands, sep="\n")
