"""The check that folders depend one way only."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize(
    ("file", "include", "complaint"),
    [
        ("models/a.c", '#include "sim/engine.h"', ""),
        ("models/a.c", "#include <gsl/gsl_rng.h>", ""),
        ("sim/base/a.h", '#include "models/job.h"', "sim/base/a.h:2: sim/ may not use models/"),
        ("analysis/a.c", "#  include <cli/print.h>", "analysis/a.c:2: analysis/ may not use cli/"),
        ("cli/a.c", '#include "tests/support/check.h"', "cli/a.c:2: cli/ may not use tests/"),
        ("sim/a.c", '#include "../cli/print.h"', "sim/a.c:2: name the header by its path"),
    ],
)
def test_include(root, tmp_path, file, include, complaint):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"#include <math.h>\n{include}\n")
    command = [sys.executable, root / "scripts/check_includes.py", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == (1 if complaint else 0)
    assert complaint in result.stderr
