"""`python -m tests.stored.keep tests/stored/tour-format-N.zip` keeps a small run with every kind of stage.

The archive has the run, its inputs, and answers.json with what the run answered when it was made.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.stored import tour


def keep(archive, commands):
    with tempfile.TemporaryDirectory() as name:
        tour.write_inputs(folder := Path(name))
        tour.answers(folder, commands)
        kept = {"commands": commands, "answers": tour.answers(folder, tour.QUERIES)}
        (folder / "answers.json").write_text(json.dumps(kept, indent=1))
        (folder / "run/report.html").unlink()
        shutil.rmtree(folder / "out")
        shutil.make_archive(str(Path(archive).with_suffix("")), "zip", folder)


if __name__ == "__main__":
    # Further arguments are commands, for the stages that the first release did not have.
    keep(sys.argv[1], tour.MAKING + sys.argv[2:])
