"""Arguments that many words share, with their limits."""

from tumorules.kb.vocabulary import Argument, Type

IMAGING = "tumorules.runner.imaging"
LONGEST_MM = 100

MAP = Argument("map", Type.MAP)
VOXELS = Argument("voxels", Type.MASK)
OTHER = Argument("other", Type.MASK)
ABOUT = Argument("about", Type.MASK)
MM = Argument("mm", Type.NUMBER, 0, LONGEST_MM)
