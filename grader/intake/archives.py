"""Zip and tar archives as folders. No member is ever written out under its own name."""

import bz2
import copy
import gzip
import io
import math
import re
import stat
import tarfile
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, cast

from msgspec.structs import replace

from grader.intake.budget import Budget
from grader.intake.names import tidy
from grader.intake.tree import LINK, SPECIAL, Entry, File, Folder, Refused, Unreadable

LONGEST_PATH = 1024
_ZIP_INDEX_BYTES_PER_NAME = 200
_LARGEST_TAR_HEADER = 32 * 1024
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_ROOT = re.compile(r"^(?:[A-Za-z]:)?[/\\]")
_OUTSIDE = "its path leads out of its folder"

Member = tuple[str, File | Refused | None]  # a path and what is there; None for a folder


def open_archive(
    stream: IO[bytes], budget: Budget, keep: Callable[[str, File], File] | None = None
) -> tuple[Folder, str]:
    """The archive's content and, if only its first part could be listed, why.

    A compressed tar is quick to read only from front to back. If its files will be read in
    another order, `keep` is given each one as it passes, and may return a copy of it.
    """
    members: list[Member] = []
    problem = ""
    try:
        with _explaining_damage():
            for path, leaf in _members(stream, budget, keep):
                if len(path) > LONGEST_PATH:
                    members.append((path[:LONGEST_PATH], Refused("", "its path is too long")))
                else:
                    members.append((path, leaf))
    except Unreadable as error:
        if not members:
            raise
        problem = str(error)
    # Some tools start every path at the root. Among relative paths, such a one leads outside.
    rooted = all(_ROOT.match(path) for path, leaf in members if leaf)
    members = [_placed(_ROOT.sub("", path) if rooted else path, leaf) for path, leaf in members]
    return Folder("", partial(_entries, members)), problem


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except Unreadable:
        raise
    except NotImplementedError as error:
        raise Unreadable("it is compressed in a way that ordinary zip files are not") from error
    except Exception as error:  # zipfile and tarfile raise a dozen kinds on damaged input
        raise Unreadable("it is damaged or cut off") from error


class _Watched(io.BufferedIOBase):
    """A stream that asks before it reads or moves, since the libraries trust sizes in headers."""

    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self.stream = stream
        self.budget = budget
        self.largest_read = math.inf

    def read(self, size: int | None = -1) -> bytes:
        self.budget.check_time()
        if size is not None and size > self.largest_read:
            raise Unreadable("its list of files is too long")
        return self.stream.read(-1 if size is None else size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self.stream.seek(offset, whence)

    def tell(self) -> int:
        return self.stream.tell()

    def seekable(self) -> bool:
        return True


class _ZipStream(_Watched):
    def read(self, size: int | None = -1) -> bytes:
        content = super().read(size)
        if self.largest_read < math.inf and content.startswith(b"PK\1\2"):
            self.budget.list_names(content.count(b"PK\1\2"))  # before zipfile makes objects of them
        return content


class _TarHeaders(_Watched):
    last_read = b""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            raise tarfile.ReadError("negative size")
        self.last_read = super().read(size)
        self.budget.list_names(size // tarfile.BLOCKSIZE)
        return self.last_read


def _members(
    stream: IO[bytes], budget: Budget, keep: Callable[[str, File], File] | None
) -> Iterator[Member]:
    """Goes by content, since browsers unpack and rename what they download."""
    start = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    if start.startswith((b"Rar!", b"7z\xbc\xaf")):
        raise Unreadable("it is a RAR or 7z archive under another name")
    if start[257:262] == b"ustar":
        return _tar_members(stream, budget)
    if start.startswith((b"\x1f\x8b", b"BZh")):
        decompress = bz2.open if start.startswith(b"BZh") else gzip.open
        unpacked = cast(IO[bytes], decompress(_Watched(stream, budget)))
        return (
            (path, keep(path, leaf) if keep and isinstance(leaf, File) else leaf)
            for path, leaf in _tar_members(unpacked, budget)
        )
    return _zip_members(stream, budget)


def _zip_members(stream: IO[bytes], budget: Budget) -> Iterator[Member]:
    watched = _ZipStream(stream, budget)
    watched.largest_read = max(budget.names * _ZIP_INDEX_BYTES_PER_NAME, 2**17)
    archive = zipfile.ZipFile(watched)
    watched.largest_read = math.inf
    locks = {info.flag_bits & _ZIP_ENCRYPTED for info in archive.infolist() if info.file_size}
    if locks == {_ZIP_ENCRYPTED}:
        raise Unreadable("it is encrypted")
    for info in archive.infolist():
        path = _zip_name(info)
        if path.endswith(("/", "\\")):
            yield path, None
        elif stat.S_ISLNK(info.external_attr >> 16):
            yield path, Refused("", LINK)
        else:
            unzip = partial(_unzip, archive, info)
            yield path, File("", info.file_size, unzip, info.header_offset, packed=True)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without the flag that says so, and zipfile reads it as cp437."""
    if info.flag_bits & _ZIP_UTF8:
        return info.filename
    try:
        return info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise Unreadable("it is encrypted")
    content = io.BytesIO()
    with _explaining_damage(), _open_member(archive, info) as member:
        # Small steps, since the header may understate the size.
        while step := member.read(4096):
            content.write(step)
            if content.tell() > info.file_size:
                raise zipfile.BadZipFile("larger than stated")
    content.seek(0)
    return content


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type != zipfile.ZIP_BZIP2:
        return archive.open(info)
    # zipfile would turn 4 kB of bzip2 into gigabytes in one step, which bz2.open does not.
    raw = copy.copy(info)
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, info.compress_size
    del raw.CRC
    return bz2.open(archive.open(raw))


def _tar_members(stream: IO[bytes], budget: Budget) -> Iterator[Member]:
    headers = _TarHeaders(stream, budget)
    if budget.names < math.inf:  # one odd file must not stop the class's own archive
        headers.largest_read = _LARGEST_TAR_HEADER
    archive = tarfile.TarFile(fileobj=cast(IO[bytes], headers), encoding="utf-8")
    passed = 0
    while info := archive.next():
        archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
        if info.size < 0 or archive.offset <= passed:
            raise tarfile.ReadError("a header points backwards")
        if info.isdir():
            yield info.name, None
        elif info.issym() or info.islnk():
            yield info.name, Refused("", LINK)
        elif info.isreg() and not info.issparse():
            untar = partial(_untar, stream, info.offset_data, info.size)
            yield info.name, File("", info.size, untar, info.offset_data, packed=True)
        else:
            yield info.name, Refused("", SPECIAL)
        budget.unpack(archive.offset - passed)
        passed = archive.offset
    # tarfile stops quietly at a missing or bad header; a whole archive ends in a block of zeros.
    if headers.last_read != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("no end mark")
    stream.read(tarfile.RECORDSIZE)  # gzip compares its checksum on reaching the end


def _untar(stream: IO[bytes], offset: int, size: int) -> IO[bytes]:
    with _explaining_damage():
        stream.seek(offset)
        content = stream.read(size)
        if len(content) < size:
            raise EOFError
    return io.BytesIO(content)


def _placed(path: str, leaf: File | Refused | None) -> Member:
    """The member under a clean path, or a refusal that keeps what it can of its place."""
    path = tidy(path).replace("\\", "/")
    if _ROOT.match(path):
        return ("..", Refused(path, _OUTSIDE)) if leaf else ("", None)
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts:
        inside = parts.index("..")
        return "/".join([*parts[:inside], ".."]), Refused("/".join(parts[inside:]), _OUTSIDE)
    return "/".join(parts), leaf


def _entries(members: list[Member]) -> list[Entry]:
    """One level of the tree. Deeper ones are sorted out only if somebody looks into them."""
    leaves: list[Entry] = []
    folders: dict[str, list[Member]] = defaultdict(list)
    for path, leaf in members:
        name, slash, rest = path.partition("/")
        if name and (slash or leaf is None):
            folders[name].append((rest, leaf))
        elif name and leaf is not None:
            leaves.append(replace(leaf, name=leaf.name or name))
    leaves += (Folder(name, partial(_entries, inner)) for name, inner in folders.items())
    # Where a path was added twice, the later copy is the newer one, and comes first.
    leaves.reverse()
    return sorted(leaves, key=lambda entry: entry.name)
