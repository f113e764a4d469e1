"""Builds folders and archives for the intake tests, and reads them back."""

import io
import tarfile
import zipfile

from grader.model.limits import Limits
from grader.platforms.download import open_download

CODE = b"def f():\n    return 1\n"
LIMITS = Limits()


def write(folder, files):
    """A name that ends in a slash is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.mkdir(exist_ok=True) if name.endswith("/") else path.write_bytes(content)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            info = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            if info.name.endswith("/"):
                info.type = tarfile.DIRTYPE
            else:
                info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def pack(place, form, files, name="submissions"):
    """The files as a folder, or as the archive that `form` is the suffix of."""
    if form == "folder":
        return write(place / name, files)
    content = zipped(files) if form == "zip" else tarred(files, "w:gz" if "gz" in form else "w")
    return write(place, {f"{name}.{form}": content}) / f"{name}.{form}"


def read_class(path, limits=LIMITS, skip=()):
    """The download, and each student's work."""
    with open_download(path, limits, skip) as download:
        return download, {each.student: download.read(each) for each in download.submissions}


def files_of(works):
    return {student: work.files for student, work in works.items()}


def said(work, kind):
    return "\n".join(note.message for note in work.notes if note.kind == kind)
