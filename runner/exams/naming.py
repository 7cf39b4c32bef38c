"""What a file or a series is, judged by its name and by how it was acquired."""

import re
from dataclasses import dataclass

SEQUENCES = ("t1", "t1c", "t2", "flair", "pd")
MASKS = ("mask", "include", "exclude")
LABELS = "labels"  # the role of a file that may hold the true segmentation
OTHER = "other"  # the role of an image that is known to be none of ours


@dataclass(frozen=True)
class Verdict:
    """A role, or None if it cannot be told. The reason quotes only words that we know, never a whole name."""

    role: str | None
    reason: str


@dataclass(frozen=True)
class Acquisition:
    """What DICOM tags or a BIDS sidecar say. Times are in ms."""

    description: str = ""
    echo_time: float | None = None
    repetition_time: float | None = None
    inversion_time: float | None = None
    technique: str = ""  # DICOM's scanning sequence: SE, IR, GR, EP
    weighting: str = ""  # enhanced DICOM's acquisition contrast
    contrast_agent: bool = False


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")


_WEIGHTING = re.compile(r"(?<![a-z])(ax|axial|sag|cor|tra|ce|gd|pre|post|[cdemrsw])?(t[12])(?!\d)(?:weighted|wi|w)?")
_LABELS = _words(r"[dp]?seg|segs|segm|segmentations?|labels?|labelmap|truth|groundtruth|gt|ot|glistrboost")
_MASK = _words(r"(?:brain|tumou?r|lesion)?masks?|roi|voi")
_BRAIN_MASK = _words(r"(?:brain|bet|head|deface) ?(?:mask|seg|segmentation)")
_OTHER = _words(
    r"locali[sz]er|loc|scout|aahead|aahscout|survey|3 ?pl(?:ane)?|calibration|dwi|dti|adc|diff|diffusion|trace|swi|swan"
    r"|t2 starw?|t[12] (?:map|rho)|hemo|bold|fmri|asl|perf|perfusion|dsc|dce|tof|mra|mip|phase|fieldmap"
    r"|subtraction|stir"
)
_FLAIR = _words(r"[a-z]*flair[a-z]*|t2 f|dark ?fluid|da fl")
_T1_FLAIR = _words(r"t1 (?:flair|tirm|(?:[a-z]+ )*dark ?fluid)|flair t1")
_T1 = _words(r"t1|mp ?rage|mpr age|f?spgr|bravo")
_T2 = _words("t2")
_PD = _words(r"pdw?(?! ?\d\d)|proton(?: ?density)?")  # PD_017 is a participant
_AGENT = r"contrast|gd|gad|gado|gadolinium|ce|km|enh|enhanced"
_CONTRAST = _words(rf"(?:post)?(?:{_AGENT})|post|t1 c|postc")
_NO_CONTRAST = _words(rf"(?:pre|non?|wo|w o|without|un) ?(?:{_AGENT})|pre|t1 n|native")
_NOT_ABOUT_CONTRAST = _words(r"(?:pre|post) ?(?:op|operative|surgery|treatment|tx|rt|processed)")
_REGISTERED_TO = re.compile(r"(\b(?:t[12]|flair|pd)\b.*?) (?:to|in|on|reg|coreg) (?:t[12]|flair)\b.*")  # T2_to_T1
_BIDS_ENTITY = re.compile(r"(?<![a-z])(?:sub|ses|run|space|task)-[a-z0-9]+(?=_)")
_PATIENT = re.compile(
    r"(?<![a-z])(?:sub-[a-z0-9]+|(?:subject|sub|patient|pat|case)[-_ ]?\d+|brats[^/]*\d(?=[-_](?:t[12]|flair)))"
)
# Vendors call FLAIR, STIR and T2* "t2", give both echoes of a pair one name, and have a FLAIR that is T1-weighted.
_TIMING_REFINES = {"t2": ("flair", "pd", OTHER), "pd": ("t2",), "flair": ("t1",)}


def patient_in(path: str) -> str:
    """The patient that a path names in a customary way, such as sub-07, or else ''."""
    found = _PATIENT.findall(path.lower())
    return str(found[-1]) if found else ""


def names_agent(entry: object) -> bool:
    """Whether a contrast agent's field holds an agent. Operators also type into it that there was none."""
    return re.sub(r"[\W_0]+|ml", "", str(entry).lower()) not in ("", "none", "no", "n", "na", "false", "nocontrast")


def judge_name(name: str) -> Verdict:
    """
    >>> [judge_name(name).role for name in ("BraTS_T1CE", "Ax T2 FLAIR", "sub-1_ce-gad_T1w", "t1_seg", "scan")]
    ['t1c', 'flair', 't1c', 'labels', None]
    """
    text = _normalize(name)
    for pattern, role in ((_BRAIN_MASK, OTHER), (_LABELS, LABELS), (_MASK, LABELS), (_OTHER, OTHER)):
        if found := pattern.search(text):
            return Verdict(role, f"its name has '{found[0]}'")
    if (found := _FLAIR.search(text)) and not _T1_FLAIR.search(text):
        return Verdict("flair", f"its name has '{'flair' if 'flair' in found[0] else found[0].replace('2 ', '2')}'")
    fits = {role: hit[0] for role, pattern in (("t1", _T1), ("t2", _T2), ("pd", _PD)) if (hit := pattern.search(text))}
    if len(fits) != 1:
        return Verdict(None, f"its name fits both {' and '.join(fits)}" if fits else "its name tells no sequence")
    ((role, word),) = fits.items()
    if role == "t1" and (found := _CONTRAST.search(_NO_CONTRAST.sub(" ", text))):
        words = "'t1c'" if "t1" in found[0] else f"'{word}' and '{found[0]}'"
        return Verdict("t1c", f"its name has {words}")
    return Verdict(role, f"its name has '{word}'")


def judge(names: list[str], acquisition: Acquisition) -> Verdict:
    """The first name that tells a role decides, and the timing if none does. Tags can add that contrast was given."""
    by_name = [judge_name(name) for name in names] or [judge_name("")]
    timing = judge_timing(acquisition)
    verdict = next((each for each in by_name if each.role), timing)
    if verdict.role is None:
        return Verdict(None, f"{by_name[0].reason}{verdict.reason}")
    if timing.role in _TIMING_REFINES.get(verdict.role, ()):
        verdict = timing
    elif verdict.role in ("t1", "t1c") and timing.role in ("t2", "flair"):
        return Verdict(None, f"{verdict.reason}, but {timing.reason}, as for {timing.role}")
    texts = [_normalize(name) for name in names]
    if verdict.role == "t1" and not any(_NO_CONTRAST.search(text) for text in texts):
        if acquisition.contrast_agent:
            return Verdict("t1c", f"{verdict.reason}, and a contrast agent is recorded")
        # Next to a name that says t1, a folder called "post" may as well be a later visit.
        telling = [text for text, each in zip(texts, by_name, strict=False) if verdict is timing or each.role == "t1c"]
        if found := next(filter(None, map(_CONTRAST.search, telling)), None):
            return Verdict("t1c", f"{verdict.reason}, and a name has '{found[0]}'")
    return verdict


def judge_timing(acquisition: Acquisition) -> Verdict:
    """Only timings that leave no doubt give a role."""
    te, tr, ti = acquisition.echo_time, acquisition.repetition_time, acquisition.inversion_time
    if not te or not tr:
        stated = {"T1": "t1", "T2": "t2", "PROTON_DENSITY": "pd", "FLUID_ATTENUATED": "flair"}
        role = stated.get(acquisition.weighting)
        return Verdict(role, f"its acquisition contrast is {acquisition.weighting}" if role else "")
    timing = f"TR {tr:g}, TE {te:g}" + (f", TI {ti:g}" if ti else "") + " ms"
    is_gradient_echo = "GR" in acquisition.technique and "SE" not in acquisition.technique
    role = None
    if "EP" in acquisition.technique:
        role = OTHER
    elif ti and ti >= 1500 and te >= 60:
        role = "flair"
    elif ti and 50 < ti < 300 and tr >= 1500:
        role = OTHER
    elif ti and 300 <= ti < 1500 and te <= 30:
        role = "t1"
    elif is_gradient_echo:
        role = "t1" if te <= 10 else OTHER
    elif not ti and tr <= 1000 and te <= 30:
        role = "t1"
    elif not ti and tr >= 1500 and "IR" not in acquisition.technique:
        role = "t2" if te >= 60 else "pd" if te <= 40 else None
    return Verdict(role, f"its timing is {timing}" if role else f", nor does its timing ({timing})")


def _normalize(name: str) -> str:
    """Lowercase words between single spaces, with t1 and t2 set apart from what is glued to them."""
    text = _BIDS_ENTITY.sub(" ", name.lower())
    text = re.sub(r"\+ ?c(?![a-z])|(?<![a-z])c ?\+|(?<![a-z])w/ ?c(?![a-z])", " contrast ", text.replace("*", " star "))
    text = _WEIGHTING.sub(lambda found: f" {'ce' if found[1] == 'c' else found[1] or ''} {found[2]} ", text)
    text = _NOT_ABOUT_CONTRAST.sub(" ", re.sub(r"[^a-z0-9]+", " ", text))
    return _REGISTERED_TO.sub(r"\1", " ".join(text.split()))
