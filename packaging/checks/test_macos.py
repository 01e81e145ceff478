"""What can be known of the Mac application without a Mac."""

import hashlib
import os
import plistlib
import struct
import subprocess
from pathlib import Path

import lief
import pytest
from for_macos import ARCHIVE
from inspection import binaries_in, check_sum, check_tree
from workshop import OLDEST_MACOS, WORK, fresh


@pytest.fixture(scope="module")
def contents():
    folder = fresh(WORK / "check-macos")
    subprocess.run(["unzip", "-q", ARCHIVE, "-d", folder], check=True)
    return folder / "ML Studio.app/Contents"


@pytest.fixture(scope="module")
def binaries(contents):
    paths = list(binaries_in(contents, bytes.fromhex("cffaedfe")))
    assert {*contents.rglob("*.so"), *contents.rglob("*.dylib")} < set(paths)
    quick, arm = lief.MachO.ParserConfig.quick, lief.MachO.Header.CPU_TYPE.ARM64
    return {path: lief.MachO.parse(path, config=quick).take(arm) for path in paths}


def test_the_bundle_is_whole(contents):
    check_sum(ARCHIVE)
    check_tree(contents / "Resources")
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
    (interpreter,) = contents.glob("Resources/runtime/bin/*")
    for program in (contents / "MacOS" / about["CFBundleExecutable"], interpreter):
        assert program.stat().st_mode & 0o111 == 0o111


def test_all_code_is_for_apple_silicon_and_the_oldest_system(binaries):
    for path, binary in binaries.items():
        assert binary is not None, path
        assert binary.build_version.minos[:2] <= list(map(int, OLDEST_MACOS.split("."))), path


def test_every_library_is_found(binaries):
    for path, binary in binaries.items():
        for name in [c.name for c in binary.libraries if c.command != c.TYPE.ID_DYLIB]:
            places = [name.replace("@rpath", rpath.path) for rpath in binary.rpaths] + [name]
            places = [place.replace("@loader_path", str(path.parent)) for place in places]
            found = any(Path(os.path.normpath(place)) in binaries for place in places)
            assert found or name.startswith(("/usr/lib/", "/System/")), (path, name)


def test_every_signature_matches_its_code(binaries):
    """Apple Silicon kills a process that loads a page whose hash is wrong."""
    for path, binary in binaries.items():
        code = path.read_bytes()
        signature = code[binary.code_signature.data_offset :]
        directory = signature[int.from_bytes(signature[16:20]) :]
        start, pages, end, size, kind, shift = struct.unpack_from(">16xI8xIIBBxB", directory)
        for page in range(pages):
            text = code[page << shift : min((page + 1) << shift, end)]
            digest = hashlib.new({1: "sha1", 2: "sha256"}[kind], text).digest()
            assert directory.startswith(digest, start + page * size), path
        assert pages, path
