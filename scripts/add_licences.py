"""Adds to a repaired wheel the licences of the libraries in it: add_licences.py WHEEL CMAKE_CACHE.

The texts come from the installed Debian packages. A library without one is an error.
"""

import base64
import hashlib
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

SHARE = Path("/usr/share")
# Empty archives, which the C library keeps for old link lines.
STUBS = {"libdl.a", "libpthread.a", "librt.a"}


def bundled_libraries(members: list[str], cmake_cache: str) -> set[str]:
    """The installed names of those that auditwheel copied, and of the archives linked into the program."""
    copied = [Path(member).name for member in members if re.match(r"[^/]+\.libs/.", member)]
    archives = {Path(path).name for path in re.findall(r":FILEPATH=(.*\.a)$", cmake_cache, re.M)}
    return {re.sub(r"-[0-9a-f]{8}\.", ".", name, count=1) for name in copied} | (archives - STUBS)


def package_of(library: str) -> str | None:
    try:
        found = subprocess.run(["dpkg-query", "--search", f"*/{library}"], capture_output=True, text=True)
    except FileNotFoundError:
        return None
    owner = re.search(r"^([a-z0-9][a-z0-9.+-]+)[:,]", found.stdout, re.M)
    return owner[1] if owner else None


def licences_of(library: str) -> dict[str, bytes]:
    """By their paths in the wheel. A package's file only points to a common licence, so that comes too."""
    package = package_of(library)
    if not package:
        sys.exit(f"no licence for {library}: no Debian package holds it")
    try:
        notice = (SHARE / "doc" / package / "copyright").read_bytes()
        common = re.findall(r"/usr/share/common-licenses/([\w.+-]*\w)", notice.decode(errors="replace"))
        texts = {"copyright": notice} | {
            name: (SHARE / "common-licenses" / name).read_bytes() for name in common
        }
    except OSError as error:
        sys.exit(f"no licence for {library}: {error}")
    return {f"{package}/{name}": text for name, text in texts.items()}


def record_line(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{path},sha256={digest},{len(content)}\n"


def add_licences(wheel: Path, cmake_cache: str) -> None:
    with ZipFile(wheel) as old:
        entries = {entry.filename: entry for entry in old.infolist() if not entry.is_dir()}
        files = {path: old.read(path) for path in entries}
    record = next(path for path in files if path.endswith(".dist-info/RECORD"))
    folder = record.removesuffix("/RECORD")
    licences: dict[str, bytes] = {}
    for library in sorted(bundled_libraries(list(files), cmake_cache)):
        licences |= licences_of(library)
    files |= {f"{folder}/licenses/{path}": text for path, text in licences.items()}
    fields = "".join(f"License-File: {path}\n" for path in licences).encode()
    files[f"{folder}/METADATA"] = files[f"{folder}/METADATA"].replace(
        b"License-File:", fields + b"License-File:", 1
    )
    del files[record]
    files[record] = ("".join(record_line(*file) for file in files.items()) + f"{record},,\n").encode()
    with ZipFile(wheel, "w") as new:
        for path, content in files.items():
            added = ZipInfo(path, entries[record].date_time)
            added.external_attr = entries.get(path, entries[record]).external_attr  # the file's mode
            new.writestr(added, content, ZIP_DEFLATED)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    add_licences(Path(sys.argv[1]), Path(sys.argv[2]).read_text())
