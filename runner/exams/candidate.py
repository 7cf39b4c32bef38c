"""An image on disk that has been found but not read, and reading it whatever its format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tumorules.kb.errors import InputError
from tumorules.runner.exams.volume import Volume, check_volume, checked_shape, is_flat, unreadable

if TYPE_CHECKING:
    from tumorules.runner.exams.dicom_series import Series

_FORMATS = {
    "NIfTI": (".nii.gz", ".nii", ".hdr"),
    "ITK": (".nrrd", ".nhdr", ".mha", ".mhd"),
    "picture": (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp"),
}


def split_format(path: Path) -> tuple[str, str | None]:
    """The name without its extension, and the format that the extension stands for. DICOM needs none."""
    for kind, extensions in _FORMATS.items():
        for extension in extensions:
            if path.name.lower().endswith(extension):
                return path.name[: -len(extension)], kind
    return path.name, None


@dataclass(frozen=True)
class Candidate:
    """A file or a DICOM series, with the role that it seems to have and why."""

    path: Path  # the file, or the folder of a series
    name: str  # for the terminal: relative to the input
    role: str | None
    reason: str
    patient: str = ""  # only for telling patients apart; never shown or stored
    series: "Series | None" = None

    @property
    def files(self) -> tuple[Path, ...]:
        if self.series:
            return self.series.files
        if self.path.suffix.lower() in (".nhdr", ".mhd"):
            from tumorules.runner.exams.itk import detached_voxels

            return (self.path, *detached_voxels(self.path))
        if self.path.suffix == ".hdr":
            return (self.path, self.path.with_suffix(".img"))
        return (self.path,)

    @property
    def address(self) -> str:
        """What to write after an option such as --t1c to choose it."""
        return f"{self.path}#{self.series.number}" if self.series and "#" in self.name else str(self.path)

    @property
    def stored_name(self) -> str:
        """Folders and files of DICOM exports are often named after the patient, so a series goes by its number."""
        return f"DICOM {self.series.title}" if self.series else self.path.name

    def shape(self) -> tuple[int, ...] | None:
        """The size according to the header; None for a picture."""
        if self.series:
            return self.series.shape
        with reading(self.path, self.name):
            match split_format(self.path)[1]:
                case "NIfTI":
                    from tumorules.runner.exams.nifti import nifti_shape

                    return nifti_shape(self.path)
                case "ITK":
                    from tumorules.runner.exams.itk import itk_shape

                    return itk_shape(self.path)
        return None

    def checked_shape(self) -> tuple[int, ...] | None:
        """The size, after the checks that need no voxel."""
        if self.series:
            from tumorules.runner.exams.dicom_volume import check_series

            check_series(self.series, self.name)
        return checked_shape(shape, self.name) if (shape := self.shape()) else None

    def is_flat(self) -> bool:
        return is_flat(self.shape() or ())

    def load(self, *, as_labels: bool = False) -> Volume:
        with reading(self.path, self.name):
            volume = self._read(as_labels)
        check_volume(volume, self.name)
        return volume

    def _read(self, as_labels: bool) -> Volume:
        if self.series:
            from tumorules.runner.exams.dicom_volume import read_series

            return read_series(self.series, self.name)
        match split_format(self.path)[1]:
            case "NIfTI":
                from tumorules.runner.exams.nifti import read_nifti

                return read_nifti(self.path, self.name)
            case "ITK":
                from tumorules.runner.exams.itk import read_itk

                return read_itk(self.path, self.name)
            case _:
                from tumorules.runner.exams.picture import read_picture

                return read_picture(self.path, self.name, as_labels=as_labels)


@contextmanager
def reading(path: Path, name: str) -> Iterator[None]:
    """Turn a reader's failure into a message. On damaged files the libraries raise errors of almost any type."""
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise InputError(f"{name} is empty. Copy or export it again.")
        yield
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:
        last_line = str(error).strip().rpartition("\n")[2] or type(error).__name__
        raise unreadable(name, error if isinstance(error, PermissionError) else last_line) from error
