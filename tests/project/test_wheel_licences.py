"""Every library in the wheel brings its licence, or there is no wheel."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(not shutil.which("dpkg-query"), reason="the licences come from Debian packages"),
]
INFO = "rigsim-1.dist-info"


def add_licences(root, folder, library, archive):
    with ZipFile(folder / "rigsim.whl", "w") as wheel:
        wheel.writestr(f"rigsim.libs/{library}", "")
        wheel.writestr(f"{INFO}/METADATA", "Name: rigsim\nLicense-File: LICENSE\n")
        wheel.writestr(f"{INFO}/RECORD", "")
    (folder / "cache").write_text(f"A:FILEPATH=/lib/{archive}\nB:FILEPATH=/lib/libdl.a\n")
    command = [sys.executable, root / "scripts/add_licences.py", folder / "rigsim.whl", folder / "cache"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(not list(Path("/usr/share/doc").glob("libgsl*/copyright")), reason="needs Debian's GSL")
def test_copied_and_linked_libraries_bring_their_texts(root, tmp_path):
    assert add_licences(root, tmp_path, "libgslcblas-0123abcd.so.0", "libgsl.a").returncode == 0
    with ZipFile(tmp_path / "rigsim.whl") as wheel:
        texts = [path.removeprefix(f"{INFO}/licenses/") for path in wheel.namelist() if "/licenses/" in path]
        assert {Path(path).parent.name for path in texts} == {"libgslcblas0", "libgsl-dev"}
        assert any(b"GNU GENERAL PUBLIC LICENSE" in wheel.read(f"{INFO}/licenses/{path}") for path in texts)
        assert all(f"License-File: {path}\n" in wheel.read(f"{INFO}/METADATA").decode() for path in texts)
        record = csv.reader(wheel.read(f"{INFO}/RECORD").decode().splitlines())
        assert [row[0] for row in record] == wheel.namelist()


@pytest.mark.parametrize(
    ("library", "archive", "named"),
    [("libhomemade-0123abcd.so.1", "libdl.a", "libhomemade.so.1"), ("", "libhomemade.a", "libhomemade.a")],
)
def test_a_library_without_one_fails(root, tmp_path, library, archive, named):
    result = add_licences(root, tmp_path, library, archive)
    assert result.returncode == 1 and f"no licence for {named}" in result.stderr
