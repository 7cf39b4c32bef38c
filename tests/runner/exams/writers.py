"""Small volumes, written as the files that scanners and converters make."""

import nibabel
import numpy as np
from pydicom import Dataset
from pydicom.dataset import FileMetaDataset
from pydicom.uid import EnhancedMRImageStorage, ExplicitVRLittleEndian, MRImageStorage, generate_uid

AXIAL = np.array([[-1.5, 0, 0, 20], [0, -2.0, 0, 30], [0, 0, 3.0, -10], [0, 0, 0, 1]])
SAGITTAL = np.array([[0, 0, 3.0, -10], [-1.5, 0, 0, 20], [0, -2.0, 0, 30], [0, 0, 0, 1]])
TIMING = {
    "t1": {"RepetitionTime": 500, "EchoTime": 12},
    "t1c": {"RepetitionTime": 500, "EchoTime": 12, "ContrastBolusAgent": "Gadobutrol"},
    "t2": {"RepetitionTime": 3000, "EchoTime": 90},
    "pd": {"RepetitionTime": 3000, "EchoTime": 20},
    "flair": {"RepetitionTime": 9000, "EchoTime": 110, "InversionTime": 2500},
}


def block(seed=0, shape=(12, 10, 5)):
    """Too thin to be registered, and different in every voxel, so that a flip or a swap shows."""
    return np.random.default_rng(seed).integers(1, 3000, shape).astype(np.uint16)


def write_nifti(path, voxels, affine=AXIAL):
    path.parent.mkdir(parents=True, exist_ok=True)
    nibabel.save(nibabel.Nifti1Image(voxels, affine), path)
    return path


def write_named(folder, *names):
    return [write_nifti(folder / name, block(seed)) for seed, name in enumerate(names)]


def dataset(**values):
    result = Dataset()
    result.update(values)
    return result


def write_series(folder, voxels, affine=AXIAL, *, number=1, prefix=None, compress=None, **tags):
    """One file a slice, without extensions. Neither names nor instance numbers follow the positions."""
    files = []
    for k, rank in enumerate(np.random.default_rng(number).permutation(voxels.shape[2])):
        image = _image(MRImageStorage, voxels[:, :, k].T, number)
        image.update({"InstanceNumber": int(rank) + 1, "ImagePositionPatient": _position(affine, k)})
        image.update(_measures(affine) | {"ImageOrientationPatient": _orientation(affine)} | tags)
        if compress:
            image.compress(compress)
        files.append(_save(image, folder / f"{prefix or f'IM{number}_'}{rank:04}"))
    return files


def write_enhanced(path, echoes, affine=AXIAL, **tags):
    """One file with the volumes of `echoes`, by echo time. Frames are shuffled, and each has a slope of its own."""
    frames = [(time, k, voxels[:, :, k].T) for time, voxels in echoes.items() for k in range(voxels.shape[2])]
    frames = [frames[index] for index in np.random.default_rng(0).permutation(len(frames))]
    image = _image(EnhancedMRImageStorage, np.stack([plane * (1 + k % 2) for _, k, plane in frames]), 1)
    timing = [dataset(RepetitionTime=3000)]
    image.SharedFunctionalGroupsSequence = [dataset(MRTimingAndRelatedParametersSequence=timing)]
    image.PerFrameFunctionalGroupsSequence = [
        dataset(
            PlanePositionSequence=[dataset(ImagePositionPatient=_position(affine, k))],
            PlaneOrientationSequence=[dataset(ImageOrientationPatient=_orientation(affine))],
            PixelMeasuresSequence=[dataset(**_measures(affine))],
            MREchoSequence=[dataset(EffectiveEchoTime=time)],
            PixelValueTransformationSequence=[dataset(RescaleSlope=1 / (1 + k % 2), RescaleIntercept=0)],
        )
        for time, k, _ in frames
    ]
    image.update(tags)
    return _save(image, path)


def _image(kind, pixels, number):
    image = dataset(
        SOPClassUID=kind,
        SOPInstanceUID=generate_uid(),
        StudyInstanceUID="1.2.3",
        SeriesInstanceUID=f"1.2.3.{number}",
        FrameOfReferenceUID="1.2.4",
        SeriesNumber=number,
        Modality="MR",
        PatientName="Doe^Jane",
        PatientID="P123",
        StudyDate="20200101",
        ImageType=["ORIGINAL", "PRIMARY", "M"],
    )
    image.file_meta = FileMetaDataset()
    image.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    image.set_pixel_data(np.ascontiguousarray(pixels, np.uint16), "MONOCHROME2", 16)
    return image


def _save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save_as(path, enforce_file_format=True)
    return path


def _lps(numbers):
    return [round(float(number), 6) for number in numbers[:3] * (-1, -1, 1)]


def _position(affine, k):
    return _lps(affine @ (0, 0, k, 1))


def _orientation(affine):
    return [number for axis in affine.T[:2] for number in _lps(axis / np.linalg.norm(axis))]


def _measures(affine):
    across, down, step = (round(float(size), 6) for size in np.linalg.norm(affine[:3, :3], axis=0))
    return {"PixelSpacing": [down, across], "SliceThickness": round(0.8 * step, 6)}
