"""`python -m tests.stored.keep tests/stored/tour-format-N.zip` keeps a small run with every kind of stage.

The archive has the run, its inputs, and answers.json with what the run answered when it was made.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.stored import tour

# The first release's commands, and those for the stages that it did not have.
MAKING = [
    *tour.MAKING,
    "count corpus.txt --out run --min-count 12 --metadata metadata.csv",
    "terms run --keep phrases.txt",
    tour.MAKING[0],  # It gives the kept terms their vectors.
]
QUERIES = [
    *tour.QUERIES,
    "terms run --top 3",
    "search run king crown --by words --where 'year = 1815'",
    "search run king crown --by vectors",
    "collocates run king --top 3",
]


def keep(archive):
    with tempfile.TemporaryDirectory() as name:
        tour.write_inputs(folder := Path(name))
        (folder / "metadata.csv").write_text("file,year\ncorpus.txt,1815\n")
        tour.answers(folder, MAKING)
        kept = {"commands": MAKING, "answers": tour.answers(folder, QUERIES)}
        (folder / "answers.json").write_text(json.dumps(kept, indent=1))
        (folder / "run/report.html").unlink()
        shutil.rmtree(folder / "out")
        shutil.make_archive(str(Path(archive).with_suffix("")), "zip", folder)


if __name__ == "__main__":
    keep(sys.argv[1])
