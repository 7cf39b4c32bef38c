"""The phantom's healthy head, in RAS mm with the origin between the thalami."""

from dataclasses import dataclass

import numpy as np

from tumorules.runner.demo import phantom_tissues as tissues
from tumorules.runner.demo.phantom_shapes import Field, Space, intersection, union
from tumorules.runner.demo.phantom_tissues import Canvas

CORTEX = 2.8  # mm thick
_STEP = 4.0  # mm over which a surface's normal is taken: wide, so that it turns smoothly at edges


@dataclass(frozen=True)
class Brain:
    """The shapes that decide where a lesion can spread."""

    cavity: Field
    white: Field
    ventricles: Field


def cerebrum(space: Space) -> Field:
    x, y, z = np.abs(space.x), space.y, space.z
    # The head narrows toward the forehead, and its floor rises over the orbits and the cerebellum.
    dome = Space(x * (1 + 0.0013 * y), y, z).ellipsoid((0, 0, 10), (66, 85, 63))
    floor = z + 17 - 0.25 * np.maximum(y - 15, 0)
    temporal = space.mirrored().ellipsoid((40, 0, -17), (23, 42, 21))
    return union(intersection(dome, floor, rounding=10), temporal, rounding=8)


def hindbrain(space: Space) -> tuple[Field, Field]:
    """The cerebellum and the brainstem."""
    cerebellum = space.mirrored().ellipsoid((17, -46, -34), (33, 29, 21))
    return cerebellum, space.tube([(0, -8, -8, 12), (0, -10, -32, 14), (0, -22, -62, 7)])


def cavity(space: Space) -> Field:
    """The inside of the skull."""
    return union(cerebrum(space), *hindbrain(space), rounding=12) + 1.5


def ventricles(space: Space) -> Field:
    half = space.mirrored()
    body = [
        (14, 35, 12, 2.5),
        (7, 25, 16, 4.5),
        (7, 4, 23, 4.5),
        (13, -18, 23, 5.5),
        (23, -34, 12, 6),
        (21, -54, 7, 1.5),
    ]
    lateral = union(half.tube(body), half.tube([body[4], (31, -22, -4, 2), (31, 2, -16, 1.2)]))
    third, fourth = space.ellipsoid((0, 0, 3), (2.2, 14, 9)), space.ellipsoid((0, -28, -32), (7, 4, 9))
    return union(lateral, third, fourth)


def paint_head(canvas: Canvas, space: Space, inside: Field, random: np.random.Generator) -> None:
    """Paint what surrounds the cavity `inside`: scalp, skull, face and eyes."""
    half = space.mirrored()
    texture = 1 + 0.07 * space.ripples(random, 11)
    uneven = space.ripples(random, 45)
    face, neck = space.ellipsoid((0, 42, -36), (60, 55, 62)), space.ellipsoid((0, -16, -70), (60, 66, 75))
    nose = space.ellipsoid((0, 94, -42), (9, 15, 25))
    head = union(inside + 13.5, face, neck, nose, rounding=9)
    canvas.paint(tissues.MUSCLE, head)
    canvas.paint(tissues.FAT, head - 1.5, texture)
    canvas.paint(tissues.MUSCLE, head - 6 - 0.5 * uneven, texture)
    canvas.paint(tissues.AIR, half.ellipsoid((6, 66, -40), (4.5, 28, 22)) + uneven)
    canvas.paint(tissues.AIR, half.ellipsoid((27, 62, -54), (14, 17, 13)) + uneven)
    orbit = half.tube([(31, 72, -23, 16), (19, 40, -19, 5)])
    canvas.paint(tissues.BONE, intersection(orbit + 2, head - 6))
    canvas.paint(tissues.FAT, intersection(orbit, head - 1.5), texture)
    canvas.paint(tissues.BONE, intersection(inside + 7, union(-orbit, inside + 3)))
    canvas.paint_sheet(tissues.MARROW, inside + 4.2, 1.0, intersection(-orbit - 2, uneven + 1.5))
    canvas.paint(tissues.MUSCLE, half.tube([(31, 72, -23, 2.2), (19, 40, -19, 2.2)]))
    eye = half.ellipsoid((31, 76, -23), (12, 12, 12))
    canvas.paint(tissues.MUSCLE, eye + 0.8)
    canvas.paint(tissues.CSF, eye - 0.5)
    canvas.paint(tissues.MUSCLE, half.ellipsoid((31, 84, -23), (4.5, 2, 4.5)))


def paint_brain(canvas: Canvas, space: Space, inside: Field, random: np.random.Generator) -> Brain:
    """Paint the contents of the cavity. `space` is a list of the points in and just around it."""
    half = space.mirrored()
    texture = 1 + 0.015 * space.ripples(random, 25)
    cerebellum, stem = hindbrain(space)
    fluid = ventricles(space) + 0.35 * space.ripples(random, 30)
    nuclei = union(
        half.ellipsoid((12, -11, 6), (9, 15, 9)),  # thalamus
        half.ellipsoid((26, 9, 3), (6, 16, 11)),  # putamen
        half.ellipsoid((14, 21, 10), (5, 9, 9)),  # caudate
    )
    # No fold enters the middle of the brain, where the corpus callosum joins the hemispheres.
    middle = union(space.ellipsoid((0, -1, 10), (30, 43, 24)), nuclei + 2, fluid + 3, stem, rounding=4)
    pia = union(_folded_cerebrum(space, random), middle, rounding=2)
    pia = intersection(pia, union(cerebrum(space), stem))
    white = union(pia - CORTEX, intersection(middle, pia), stem - 0.5)

    folia = np.abs(np.sin(np.hypot(space.y + 24, space.z + 32) * (np.pi / 6.5) + 0.4 * space.ripples(random, 30)))
    cerebellum = intersection(cerebellum, -cerebrum(space) - 1)
    branches = intersection(cerebellum - 3, 2 * folia - 2.1 + cerebellum / 14)
    white = union(white, branches, half.tube([(8, -16, -32, 6), (20, -42, -34, 6)]))

    canvas.paint(tissues.DURA, inside + 0.6)
    canvas.paint(tissues.CSF, inside - 0.2)
    canvas.paint(tissues.GRAY, union(pia, intersection(cerebellum, union(cerebellum - 5, 2 * folia + 0.3))), texture)
    canvas.paint(tissues.WHITE, white, texture)
    canvas.paint(tissues.DEEP_GRAY, nuclei, texture)
    canvas.paint(tissues.CSF, fluid)
    canvas.paint(tissues.CHOROID, intersection(half.tube([(15, -20, 19, 1), (24, -31, 10, 2.5)]), fluid))
    canvas.paint_sheet(tissues.DURA, space.x, 0.6, intersection(-middle - 10, space.z + 12, 24 - inside))
    canvas.paint(tissues.VESSEL, _vessels(space, inside, random))
    return Brain(inside, intersection(white, -nuclei), fluid)


def _folded_cerebrum(space: Space, random: np.random.Generator) -> Field:
    """Both hemispheres, cut by sulci."""

    def hemispheres(at: Space) -> Field:
        return intersection(cerebrum(at), np.abs(at.x) - 1.0, rounding=6)

    # Sulci are the zero lines of a random pattern on the surface, sunk inward along the surface's normal.
    x, y, z = space.x, space.y, space.z
    depth = hemispheres(space)
    slopes = [
        hemispheres(Space(x + dx, y + dy, z + dz)) - hemispheres(Space(x - dx, y - dy, z - dz))
        for dx, dy, dz in (_STEP * np.eye(3)).tolist()
    ]
    surface = Space(*(axis - 0.8 * depth * slope / (2 * _STEP) for axis, slope in zip((x, y, z), slopes, strict=True)))
    aside = 4.4 * np.abs(surface.ripples(random, 23))
    reach = np.clip(5 + np.abs(x) / 3, 0, 16) * (1 + 0.22 * surface.ripples(random, 45))
    sulci = np.hypot(aside, np.maximum(depth - reach, 0)) - 0.45
    return intersection(depth, sulci, rounding=2.5)


def _vessels(space: Space, inside: Field, random: np.random.Generator) -> Field:
    half = space.mirrored()
    sagittal_sinus = intersection(3.6 - space.y / 70 - np.hypot(space.x, inside - 2.5), space.z - 0.2 * space.y)
    transverse_sinus = half.tube([(0, -75, -15, 3.2), (22, -71, -16, 3), (42, -56, -17, 3), (53, -36, -19, 2.8)])
    straight_sinus = space.tube([(0, -38, 6, 1.6), (0, -74, -15, 2.4)])
    arteries = union(
        space.tube([(0, -9, -58, 1.6), (0, 6, -34, 1.7), (0, 6, -18, 1.6)]),
        half.tube([(12, 20, -19, 1.8), (32, 24, -11, 1.5), (44, 14, 0, 1.3), (50, -8, 10, 1.1)]),
    )
    surface_veins = intersection(1.1 - np.hypot(14 * space.ripples(random, 90), inside - 1.5), space.z)
    return intersection(union(sagittal_sinus, transverse_sinus, straight_sinus, arteries, surface_veins), inside + 0.5)
