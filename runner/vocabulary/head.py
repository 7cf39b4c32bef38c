"""Words for looking at a whole head with whichever sequences the exam has."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from tumorules.kb.vocabulary import Action, Function, MapName, MaskExpression, Type, WrittenMap
from tumorules.runner.vocabulary.actions import MOST_FEATURES
from tumorules.runner.vocabulary.arguments import IMAGING, MM, VOXELS


class Blend(Action):
    """Make one map of several, each divided by its median in some voxels. Where a map is 0, it is left out."""

    keyword, implementation = "blend", f"{IMAGING}.blend:blend"
    maps: list[MapName] = Field(
        min_length=1, max_length=MOST_FEATURES, description="The maps. Those that the exam lacks are left out."
    )
    reference: MaskExpression = Field(alias="relative_to", description="The voxels whose median becomes 1.")
    by: Literal["mean", "lowest", "highest"] = Field(
        "mean", description="What to take at each voxel; 0 if none has it."
    )
    name: WrittenMap = Field(alias="as", description="The new map.")


WORDS = [
    Blend,
    Function(
        "slab",
        "The voxels in a stack of slices `mm` thick, centered `below_top` mm under their top or at half their height, "
        "whichever is higher.",
        f"{IMAGING}.slabs:slab",
        (VOXELS, replace(MM, name="below_top"), MM),
        Type.MASK,
    ),
]
