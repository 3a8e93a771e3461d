"""The check that folders depend one way only."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"models/a.c": '"sim/engine/engine.h"'}, ""),
        ({"models/a.c": "<gsl/gsl_rng.h>"}, ""),
        ({"sim/base/a.h": '"models/spec/job.h"'}, "sim/base/a.h:2: sim/ may not use models/"),
        ({"analysis/a.c": "<cli/text/print.h>"}, "analysis/a.c:2: analysis/ may not use cli/"),
        ({"cli/a.c": '"tests/support/check.h"'}, "cli/a.c:2: cli/ may not use tests/"),
        ({"sim/a.c": '"../cli/text/print.h"'}, "sim/a.c:2: name the header by its path"),
        ({"analysis/run/a.c": '"analysis/cost/b.h"'}, "run/ may not use cost/"),
        ({"cli/x/y/a.c": '"cli/x/b.h"'}, ""),
        ({"cli/x/y/a.c": '"cli/x/b.h"', "cli/x/b.c": '"cli/x/y/a.h"'}, "cli/x/ has a circle"),
        ({f"sim/base/{n}.h": "<math.h>" for n in range(25)}, ""),
        ({f"sim/base/{n}.h": "<math.h>" for n in range(26)}, "26 C files"),
        ({f"sim/{n}.c": "<math.h>" for n in [*range(8), "base/a"]}, "above its subfolders"),
    ],
)
def test_include(root, tmp_path, files, complaint):
    for file, header in files.items():
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(f"#include <math.h>\n#  include {header}\n")
    command = [sys.executable, root / "scripts/check_includes.py", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == (1 if complaint else 0)
    assert complaint in result.stderr
