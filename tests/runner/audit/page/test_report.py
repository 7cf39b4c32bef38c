import re

import nibabel
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import tumorules
from tests.runner.audit import blocks
from tests.runner.audit.browser import chromium, colored_pixels, page, settle  # noqa: F401
from tumorules.runner.audit.page.report import report_of

# ruff: noqa: F811
MAIN = ".plane.main canvas"
TUMOR, MARKED = "r > g + 40 && g > b + 15", "r > g + 20 && b > g + 10"


def open_report(page, out, link=""):
    page.goto(f"{(out / 'report.html').as_uri()}#{link}")
    settle(page)


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def test_it_opens_offline_with_findings_and_flags_first(page, out):
    open_report(page, out)
    expect(page.locator("h1")).to_have_text("1 lesion found, 6.4 mL")
    expect(page.locator(".flags")).to_contain_text("A small lesion was left out.")
    expect(page.locator(".masthead")).to_contain_text("does not mean that the exam is normal")
    for tab in ("Voxel", "Clusters", "Rules", "About"):
        page.click(f".tabs >> text={tab}")
        settle(page)
    expect(page.locator(".panel")).to_contain_text("flair.nii.gz")
    assert [url for url in page.requested if "report.html" not in url] == []


def test_the_planes_have_the_right_side_and_aspect(page, out):
    open_report(page, out)
    axial, coronal, sagittal = (
        colored_pixels(page, f".{name} canvas", TUMOR) for name in ("axial", "coronal", "sagittal")
    )
    assert axial["x"] < 0.45 and coronal["x"] < 0.45  # the patient's right
    assert axial["y"] > 0.55 and sagittal["x"] > 0.55  # posterior
    assert coronal["y"] > 0.52  # inferior
    assert axial["width"] / axial["height"] == pytest.approx(20 / 20, rel=0.05)
    assert coronal["width"] / coronal["height"] == pytest.approx(20 / 16, rel=0.05)


def test_wheel_keys_strip_and_links_move_between_slices(page, out):
    open_report(page, out, "slice=9")
    caption = page.locator(".axial .caption")
    expect(page.locator(".panel")).to_contain_text("accept-large did not fire for region r2")
    press(page, "ArrowUp")
    expect(caption).to_have_text("Axial 10")
    page.hover(MAIN)
    page.mouse.wheel(0, 100)
    expect(caption).to_have_text("Axial 9")
    page.click(".strip canvas", position={"x": 1, "y": 20})
    press(page, "ArrowDown")
    expect(caption).to_have_text("Axial 0")
    expect(page).to_have_url(re.compile("#slice=0$"))


def test_sequence_window_and_overlay_change_the_picture(page, out):
    open_report(page, out, "slice=3")
    press(page, "o")
    assert colored_pixels(page, MAIN, TUMOR)["count"] == 0
    bright = colored_pixels(page, MAIN, "g > 170")["count"]
    page.click("text=T2 >> nth=0")
    settle(page)
    assert colored_pixels(page, MAIN, "g > 170")["count"] < bright / 10
    page.get_by_label("Level").fill("-0.5")
    settle(page)
    assert colored_pixels(page, MAIN, "g > 170")["count"] > bright * 5


def test_a_click_on_a_voxel_shows_its_chain(page, out):
    open_report(page, out, "slice=3")
    spot, box = colored_pixels(page, MAIN, TUMOR), page.locator(MAIN).bounding_box()
    page.click(MAIN, position={"x": spot["x"] * box["width"], "y": spot["y"] * box["height"]})
    expect(page.locator(".verdict")).to_contain_text("It has the label 'tumor'")
    expect(page).to_have_url(re.compile("#voxel=1[01],1[23],3$"))
    expect(page.locator(".panel")).to_contain_text("excess ≈100 is above 20")


def test_a_close_call_opens_its_decision_with_voxels_rule_and_values(page, out):
    open_report(page, out)
    page.click(".calls .item >> nth=0")
    for text in ("volume 1.73 is below min_size 1.8", "Lesions are large.", "blocks.yaml:", "min_size = 1.8 mL"):
        expect(page.locator(".decision.open")).to_contain_text(text)
    expect(page.locator(".decision.open .gauge")).to_be_visible()
    marked = colored_pixels(page, MAIN, MARKED)
    assert marked["x"] > 0.6 and marked["y"] < 0.4


def test_stages_show_the_masks_forming_and_clusters_are_plotted(page, out):
    open_report(page, out, "slice=4")
    counts = {}
    for stage in ("find", "outline", "spots"):
        page.get_by_label(stage, exact=True).click()
        settle(page)
        tests = ("g > r + 25 && g > b + 5", TUMOR, "b > r + 25 && b > g + 5")  # a layer, the tumor, the hot spot
        counts[stage] = [colored_pixels(page, MAIN, test)["count"] > 300 for test in tests]
    assert counts == {"find": [True, False, False], "outline": [False, True, False], "spots": [False, True, True]}
    page.click(".tabs >> text=Clusters")
    expect(page.locator(".panel")).to_contain_text("cluster c3 of 'parts'")
    page.wait_for_selector(".scatter[width]")
    assert colored_pixels(page, ".scatter", "r > b + 100")["count"] > 50


def assert_chains_agree(page, result, out, voxels):
    """The page follows a voxel with code of its own, and must come to the words that `explain` has."""
    open_report(page, out)
    for voxel in voxels:
        told = tumorules.explain(result, voxel=voxel).data
        page.evaluate("link => location.hash = link", f"voxel={','.join(map(str, voxel))}")
        expect(page.locator(".panel h3")).to_have_text(f"Voxel {', '.join(map(str, voxel))}")
        entries = page.evaluate("""() => {
            for (let fold; (fold = document.querySelector(".panel details:not([open]) > summary")); ) fold.click();
            return [...document.querySelectorAll(".entry")].map((entry) =>
                [entry.firstChild.textContent, entry.matches(".decisive"), entry.querySelectorAll("li.no").length]);
        }""")
        assert page.inner_text(".verdict") == told["verdict"]
        assert entries == [
            [". ".join(e["says"]) + ".", e["decisive"], failures(e["conditions"])] for e in told["chain"]
        ]


def failures(conditions):
    return sum((not each["passed"]) + failures(each.get("parts", [])) for each in conditions)


def test_chains_agree_with_explain_on_the_blocks(page, blocks_run):
    named = [value for name, value in vars(blocks).items() if name.startswith("IN_")]
    assert_chains_agree(page, *blocks_run, [*named, blocks.OUTSIDE, (16, 12, 4)])


def test_chains_agree_with_explain_on_the_phantom_with_the_default_pack(page, tmp_path):
    phantom = tumorules.make_phantom(spacing=(4, 4, 4))
    result = tumorules.segment(phantom.save(tmp_path / "exam"), tmp_path / "out")
    random = np.random.default_rng(0)
    voxels = [random.permutation(np.argwhere(mask))[:8] for mask in (phantom.truth > 0, phantom.brain)]
    assert_chains_agree(page, result, tmp_path / "out", np.concatenate(voxels).tolist())


def test_text_from_packs_and_file_names_stays_text(page, out, tmp_path):
    text = "</script></title></pre><!-- parts --><img src=x onerror=alert(1)> $script & {rule}"
    pack = blocks.PACK
    for old in ("Blocks", "hot spot", "A small lesion was left out.", "Lesions are large.", "The smallest lesion."):
        pack = pack.replace(f": {old}", f': "{text}"')
    (tmp_path / "<b>.yaml").write_text(pack)
    (tmp_path / "<i>.nii.gz").write_bytes((out.parent / "exam/t2.nii.gz").read_bytes())
    tumorules.segment(out.parent / "exam", tmp_path / "out", pack=tmp_path / "<b>.yaml", t2=tmp_path / "<i>.nii.gz")
    open_report(page, tmp_path / "out", "voxel=10,12,4")
    for where in (".pack", ".found", ".flags", ".verdict"):
        expect(page.locator(where)).to_contain_text(text)
    page.click(".tabs >> text=About")
    expect(page.locator(".panel")).to_contain_text("<i>.nii.gz")
    assert page.locator("img").count() == 0


def test_an_image_without_findings_stands_upright_in_one_plane(page, tmp_path, write_pack):
    picture = np.full((40, 60), 60, np.uint8)
    picture[2:10, 2:12] = 250
    Image.fromarray(picture).save(tmp_path / "scan.png")
    head = "format: 1\nsequences: {needs: [image]}\nlabels: {1: {name: tumor}}\n"
    pack = write_pack("stages: [{name: s, rules: [{id: r, because: X, then: [{define: {brain: signal}}]}]}]", head=head)
    tumorules.segment(tmp_path / "scan.png", tmp_path / "out", pack=pack)
    open_report(page, tmp_path / "out", "voxel=5,6")
    expect(page.locator("h1")).to_have_text("No tumor found")
    expect(page.locator(".panel")).to_contain_text("image ≈250")
    expect(page.locator(".coronal")).to_be_hidden()
    corner = colored_pixels(page, MAIN, "g > 200")
    assert corner["x"] < 0.3 and corner["y"] < 0.3


def test_a_page_without_room_for_masks_says_so_and_still_shows_the_result(page, blocks_run, tmp_path):
    (tmp_path / "report.html").write_bytes(report_of(blocks_run[0].record, room=0))
    open_report(page, tmp_path, "voxel=7,9,4")
    expect(page.locator(".panel")).to_contain_text("tumorules explain OUT --voxel 7,9,4")
    assert colored_pixels(page, MAIN, TUMOR)["count"] > 1000


def test_a_report_of_noise_that_fills_a_large_exam_stays_under_5_mb(tmp_path, write_pack):
    flair = nibabel.Nifti1Image(np.random.default_rng(0).integers(1, 255, (160, 160, 120), np.uint8), np.eye(4))
    layers = ", ".join(f"l{level}: flair > {level}" for level in range(110, 140, 3))
    pack = write_pack(
        f"stages: [{{name: s, rules: [{{id: r, because: X, then: [{{define: {{brain: signal, {layers}}}}}]}}]}}]"
    )
    assert 4_000_000 < len(report_of(tumorules.segment(None, pack=pack, flair=flair).record)) < 5_000_000
