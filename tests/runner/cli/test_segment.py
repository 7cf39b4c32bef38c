import json

import nibabel
import numpy as np
import pytest

import tumorules

PACK = """
    params: {level: {value: 50, range: [1, 500]}}
    groups: {whole: [tumor, rim], edge: [rim]}
    stages:
      - name: all
        rules:
          - {id: brain, because: Test., then: [{define: {brain: signal}}, {label: {voxels: flair > level, as: tumor}}]}
          - id: no-contrast
            because: Test.
            when: not has(t1c)
            then:
              - not_assessed: {labels: [rim], says: There is no contrast.}
              - retitle: {label: tumor, title: 'all "of" it'}
              - flag: {name: partial, says: "Look \\e[2J here.", voxels: labeled}
          - {id: too-bright, because: Test., when: level > 400, then: [{refuse: {says: Too bright.}}]}
"""
AFFINE = np.array([[0, 0, -2.0, 10], [1, 0, 0, -5], [0, 3, 0, 7], [0, 0, 0, 1]])  # slices lie across j


@pytest.fixture
def flair():
    voxels = np.zeros((50, 12, 30), np.int16)
    voxels[2:48, 1:11, 2:28] = 10
    voxels[10:40, 4:6, 5:10] = 100
    image = nibabel.Nifti1Image(voxels, AFFINE)
    image.header["descrip"] = b"Jane Doe"
    return image


@pytest.fixture
def segment(command, write_pack, flair, tmp_path):
    (tmp_path / "exam").mkdir()
    flair.to_filename(tmp_path / "exam/FLAIR.nii.gz")
    return lambda *more: command(
        "segment", tmp_path / "exam", "-o", tmp_path / "out", "--pack", write_pack(PACK), *more
    )


def test_the_run_folder_matches_the_input(segment, flair, tmp_path):
    status, text = segment()
    assert (status, "not assessed" in text, "\x1b" in text) == (0, True, False)
    written = nibabel.load(tmp_path / "out/segmentation.nii.gz")
    assert (written.get_data_dtype(), written.header["descrip"]) == (np.uint8, b"")
    assert np.array_equal(written.affine, AFFINE)
    assert np.array_equal(written.dataobj, flair.get_fdata() == 100)

    summary = json.loads((tmp_path / "out/summary.json").read_text())
    (lesion,) = summary["lesions"]
    assert (summary["tumor_found"], summary["slice_axis"], lesion["slices"]) == (True, 1, [4, 5])
    assert (summary["labels"]["1"]["volume_ml"], summary["labels"]["2"]["volume_ml"]) == (1.8, None)
    assert [group["status"] for group in summary["groups"].values()] == ["assessed", "not assessed"]
    assert lesion["diameters_mm"][0] == pytest.approx(np.hypot(30, 10), abs=0.5)
    assert (summary["flags"][0]["rule"], summary["flags"][0]["slices"]) == ("no-contrast", [4, 5])
    assert "1 213 94 0 1 1 1 \"all 'of' it\"" in (tmp_path / "out/labels.itksnap.txt").read_text()
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in (tmp_path / "out").iterdir())


def test_finding_nothing_is_a_result(segment):
    status, text = segment("--set", "level=200")
    assert (status, "No tumor found" in text, "does not mean that the exam is normal" in text) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--set", "level=1,5"), "decimal point"),
        (("--set", "levl=3"), "Did you mean 'level'"),
        (("--set", "level=450"), "Too bright. To segment it anyway"),
        (("--pack", "gloima"), "Did you mean 'glioma'"),
        (("--t2", "absent.nii.gz"), "absent.nii.gz"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(segment, tmp_path, arguments, words):
    status, text = segment(*arguments)
    assert (status, words in text, (tmp_path / "out").exists()) == (2, True, False)


def test_force_and_trust(segment):
    assert [segment()[0], segment()[0], segment("--force")[0]] == [0, 2, 0]
    assert "refusal-overridden" in segment("--force", "--set", "level=450", "--trust-inputs")[1]


def test_the_python_api_takes_images(write_pack, flair, tmp_path):
    result = tumorules.segment(flair=flair, pack=write_pack(PACK), params={"level": 5})
    assert (result.tumor_found, result.summary["groups"]["whole"]["volume_ml"]) == (True, 71.76)
    assert np.array_equal(result.image.dataobj, flair.get_fdata() > 5)
    result.save(tmp_path / "out")
    assert [json.loads(line) for line in (tmp_path / "out/trace.jsonl").read_text().splitlines()] == result.trace
    with pytest.raises(tumorules.InputError, match="t3"):
        tumorules.segment(flair=flair, t3=flair)


def test_the_demo_finds_the_phantom_s_tumor(command, tmp_path):
    status, text = command("demo", "-o", tmp_path / "demo")
    scores = {line.split()[0]: float(line.split()[-1]) for line in text.splitlines() if " mL " in line}
    assert (status, list(scores)) == (0, ["whole", "core", "enhancing"])
    assert min(scores.values()) > 0.8
    assert (tmp_path / "demo/phantom/flair.nii.gz").exists()
