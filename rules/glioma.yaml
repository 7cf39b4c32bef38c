format: 1
name: glioma
title: Adult glioma
scope: Untreated gliomas in adults.
checked_on: 38 BraTS gliomas, which it was also developed on, and two brains without a tumor.
sequences:
  needs: [[flair, t2]]
  uses: [t1, t1c, pd]
labels:
  1: {name: necrosis, title: necrotic or non-enhancing core}
  2: {name: edema, title: edema}
  3: {name: enhancing, title: enhancing tumor}
groups:
  whole: [necrosis, edema, enhancing]
  core: [necrosis, enhancing]
  enhancing: [enhancing]

# SD is the standard deviation of the patient's own normal brain.
params:
  seed_level: {value: 1.35, range: [1, 2], unit: SD, doc: How much brighter than the other side a lesion is.}
  mirror_weight: {value: 0.7, range: [0, 1], doc: How much of the other side's brightness counts as normal anatomy.}
  t2_weight: {value: 0.3, range: [0, 0.6], doc: The weight of T2 beside FLAIR.}
  mass_thickness: {value: 14, range: [10, 20], unit: mm, doc: Bright cortex and ventricle linings are thinner than this.}
  edge_share: {value: 0.38, range: [0.25, 0.55], doc: Where the first outline lies between the surroundings (0) and the lesion (1).}
  tumor_membership: {value: 0.44, range: [0.3, 0.6], doc: The ssFCM membership at which the final outline lies.}
  clear_enhancement: {value: 2.5, range: [1.5, 4], unit: SD, doc: Enhancement that cannot be noise.}
  faint_enhancement: {value: 1.5, range: [1, 2.5], unit: SD, doc: The least enhancement that can start an enhancing mass.}
  enhancing_share: {value: 0.42, range: [0.25, 0.55], doc: Where enhancement starts between the lesion's dark (0) and bright (1) parts.}
  local_weight: {value: 0.75, range: [0, 1], doc: How far enhancement is judged against its neighborhood instead of one level.}
  core_enclosure: {value: 0.6, range: [0.45, 0.75], doc: The share of directions in which necrosis faces enhancing tumor.}
  enhancing_type_share: {value: 0.02, range: [0.01, 0.1], doc: A large tumor with a smaller share of enhancing core is of the non-enhancing type.}
terms:
  thick: {shape: smf, points: [mass_thickness - 4, mass_thickness + 4]}

stages:
  - include: brain

  - name: normal-brain
    doc: Puts every sequence on the scale of the patient's own normal brain.
    rules:
      - id: find-normal-brain
        because: A tumor would distort the scale, so broad bright areas are left out of it.
        then:
          - compute:
              rough_z: zscore(first(flair, t2), brain)
              brain_depth: depth(brain or not everywhere, 4)
          - define:
              normal: brain and smooth(rough_z, 2, brain) < 1.5
              interior: brain_depth > 3
              parenchyma: normal and interior and abs(rough_z) < 2 and abs(first(zscore(t2, brain), 0)) < 2
      - id: scale-flair
        because: Coils make one part of the head brighter than another, and scanners have no common unit.
        then: [{compute: {flair_z: "zscore(flair / trend(flair, parenchyma), normal)"}}]
      - id: scale-t2
        because: T2 is put on the same scale.
        then: [{compute: {t2_z: "zscore(t2 / trend(t2, parenchyma), normal)"}}]
      - id: scale-t1
        because: T1 is put on the same scale.
        then: [{compute: {t1_z: "zscore(t1 / trend(t1, parenchyma), normal)"}}]
      - id: scale-t1c
        because: Enhancement is brightness after contrast that was not there before it, as that of blood is.
        then:
          - compute:
              t1c_z: zscore(t1c / trend(t1c, parenchyma), normal)
              enhancement: smooth(zscore(t1c_z - 0.5 * max(first(t1_z, 0), 0), normal), 0.4, brain)
      - id: water-on-flair
        because: Tumor and edema hold more water than brain. FLAIR shows that best, since it darkens free fluid.
        when: has(flair)
        then:
          - compute:
              water: flair_z
              brightness: flair_z + t2_weight * min(first(t2_z, flair_z), 4)
      - id: cluster-tissues
        because: Without FLAIR, free fluid is as bright as tumor. FCM sorts the brain into tissues, to find that fluid.
        when: not has(flair)
        then:
          - compute: {t1_level: "first(t1_z, t1c_z, 0)"}
          - cluster: {voxels: brain, as: tissues, features: [t2_z, t1_level], clusters: 5}
      - id: water-without-flair
        because: Free fluid is the tissue that is darkest on T1. What is bright on T2 and less dark on T1 is water in tissue.
        when: {c: cluster where source == "tissues"}
        pick: {lowest: t1_level.median}
        then:
          - compute:
              bright_share: share(t2_z > 1.5, 5)
              one_sided: ramp(bright_share - mirror(bright_share, brain), 0.35, 0.65)
              like_fluid: ramp(t1_level / c.t1_level.median, 0.4, 0.8) * (1 - one_sided)
              water: between(min(t2_z, 3), -1, like_fluid)
              brightness: water
      - id: count-enhancement
        because: Enhancing tumor can look like brain on FLAIR. Vessels enhance too, but flow makes them dark on FLAIR and T2.
        then:
          - define:
              leaky: interior and enhancement > clear_enhancement and water > -0.5 and first(t2_z, water) > 0
          - compute:
              brightness: where(leaky, max(brightness, 4), brightness)

  - name: detection
    doc: Finds the regions that are tumor, without yet caring for their edges.
    rules:
      - id: compare-sides
        because: Normal bright structures come in pairs or lie on the surface, while a tumor is on one side.
        then:
          - compute:
              blurred: smooth(max(brightness, -1), 2.5, brain)
              other_side: mirror(blurred, brain)
              abnormality: (blurred - mirror_weight * clip(other_side, 0, 1.5)) * brain_depth / 4
          - measure:
              peak: brain.abnormality.percentile(99.9)
          - split: {voxels: "fill_slices(abnormality > clip(0.45 * peak, 0.9, seed_level))", as: bright, min_volume: 0.5, most: 12}
      - id: accept-main-lesion
        because: The tumor is the most abnormal region that is thick enough to be a mass.
        when:
          r: region where source == "bright" and (thickness is thick or volume > 2 and overlap(leaky) > 0.1)
        pick: {highest: abnormality.mass}
        then:
          - set: {fact: r, role: main}
          - add: {voxels: r, to: seed}
      - id: accept-second-lesion
        because: Gliomas can be multifocal. A further focus lies in the brain, is bright on T2, and is thick, heavy or enhancing.
        when:
          main: region where role == "main"
          r: >-
            region where source == "bright" and first(t2_z.median, 1) > 0.5 and overlap(interior) > 0.75
            and (other_side.mean < 0.5 * blurred.mean or distance_to(main) < 5)
            and (thickness is thick or abnormality.mass > 0.3 * main.abnormality.mass
            or volume > 1.5 and overlap(leaky) > 0.25)
        then:
          - set: {fact: r, role: second}
          - add: {voxels: r, to: seed}
      - id: look-across
        because: What is fluid on the other side is likely to be a ventricle or a cistern on this one.
        when: seed.volume > 0
        then:
          - compute:
              fluid_across: clip(mirror(smooth(first(t2_z, 0), 2.5, brain), brain), 0, 4)

  - name: first-outline
    within: grow(seed, 16)
    rules:
      - id: outline-lesion
        because: The edge lies part of the way from the surroundings to the lesion, and needs more proof the farther out it is.
        then:
          - compute:
              from_seed: distance(seed, 15)
              sharp: smooth(brightness, 1, brain)
          - define:
              surroundings: brain and 3 < from_seed < 15
          - compute:
              edge: between(surroundings.sharp.median, seed.sharp.median, edge_share + 0.02 * from_seed)
          - define:
              lesion: fill_slices(connected(open(brain and from_seed < 15 and sharp > edge, 1.5), seed))

  - name: enhancing-mass
    doc: Tells enhancing tumor from vessels, meninges and choroid plexus.
    when: has(t1c)
    within: grow(lesion, 10)
    rules:
      - id: find-clear-enhancement
        because: Enhancing tumor may be dark on FLAIR, so the search includes what the lesion wraps around.
        then:
          - define:
              territory: brain and (lesion or enclosure(lesion, 60) > 0.6)
              clear: territory and interior and enhancement > clear_enhancement
          - keep: {voxels: "connected(clear, share(clear, 1.5) > 0.35)", in: clear}
      - id: find-enhancing-masses
        because: With its necrotic center, enhancing tumor is a lump. Vessels and meninges are threads and sheets.
        when: clear.volume > 0.1
        then:
          - measure:
              dark_level: (territory and interior).enhancement.percentile(25)
              bright_level: clear.enhancement.percentile(75)
              enhancing_level: max(between(dark_level, bright_level, enhancing_share), faint_enhancement)
          - compute:
              crisp: enhancement + 0.5 * (enhancement - smooth(enhancement, 3, brain))
          - define:
              uptake: territory and interior and water > -0.5 and crisp > enhancing_level
          - split:
              voxels: share(uptake or brain and enclosure(uptake, 60) > 0.68, 2) > 0.48
              as: lumps
              min_volume: 0.1
              most: 20
      - id: reject-vessel
        because: A small, long strand of enhancement is a vessel or choroid plexus that the tumor has surrounded.
        when: {r: region where source == "lumps" and volume < 1 and elongation > 3}
        then:
          - set: {fact: r, role: vessel}
      - id: accept-enhancing-mass
        because: Enhancing tumor lies in the lesion. Choroid plexus and venous sinuses only touch it.
        when:
          r: region where source == "lumps" and role != "vessel" and overlap(territory and interior) > 0.5
        unless:
          o: region where source == "lumps" and overlap(territory and interior) > 0.5 and volume > 20 * r.volume
        then:
          - add: {voxels: r, to: mass}

  - name: core
    within: grow(mass, 10)
    rules:
      - id: outline-enhancement
        because: A rim is thin and faint in places, so it is judged against its neighborhood as well as against one level.
        then:
          - compute:
              above_level: (enhancement - enhancing_level) / (bright_level - dark_level)
              rim_score: >-
                above_level - local_weight * smooth(above_level, 3, brain)
                + 0.3 * (share(uptake and grow(mass, 3), 3) - 0.25)
          - define:
              rim: connected(brain and (mass or grow(mass, 3) and water > 0) and rim_score > 0, mass)
      - id: enclose-necrosis
        because: Necrosis is what the rim surrounds, even where the ring is open. Fluid-bright T2 speaks for it.
        then:
          - compute:
              wetness: first(clip(smooth(t2_z, 2, brain) - lesion.t2_z.median, -3, 3), 0)
              surrounded: smooth(enclosure(rim and grow(mass, 1), 60), 1.5, brain)
          - define:
              core: fill_slices(rim or brain and surrounded + 0.05 * wetness > core_enclosure)
          - keep: {voxels: "share(core, 1.5) > 0.4", in: core}
          - keep: {voxels: core, in: rim}
          - add: {voxels: "core and share(rim, 1) > 0.45", to: rim}
          - add: {voxels: core, to: lesion}

  - name: final-outline
    within: grow(lesion, 10)
    rules:
      - id: recluster-border
        because: The lesion's inside and the brain around it show what each looks like in this patient. ssFCM sorts the border.
        then:
          - compute:
              from_lesion: distance(lesion, 10)
              water_feature: smooth(water, 0.6)
              t2_feature: first(0.5 * smooth(t2_z, 0.6), 0)
              t1_feature: first(0.5 * smooth(t1c_z, 0.6), 0)
          - cluster:
              voxels: brain and from_lesion < 10
              as: border
              method: ssfcm
              features: [water_feature, t2_feature, t1_feature]
              classes:
                - {name: tumor, train: "shrink(lesion, 1)", prototypes: 5, membership: like_tumor}
                - {name: brain, train: from_lesion > 2, prototypes: 5}
      - id: settle-border
        because: A border voxel is tumor if it looks like tumor, lies among tumor, and has no bright twin on the other side.
        then:
          - compute:
              support: 0.6 * (smooth(where(lesion, 1, 0), 5, brain) - 0.4) - 0.01 * from_lesion
              twin: 0.04 * fluid_across + 0.08 * clip(other_side, -1, 1.5)
              tumor_degree: smooth(where(core, 1, like_tumor), 1, brain) + support - twin
          - define:
              tumor: fill_slices(core or connected(open(brain and tumor_degree > tumor_membership, 1.5), lesion))

  - name: labels
    within: tumor
    rules:
      - id: find-non-enhancing-core
        because: In a tumor that hardly enhances, the core is the middle that is darkest on T1 and brightest on T2.
        when: has(t1c) and (rim.volume == 0 or tumor.volume > 70 and mass.volume < enhancing_type_share * tumor.volume)
        then:
          - compute:
              solid: zscore(smooth(0.5 * first(t2_z, 0) - first(t1_z, t1c_z), 2, tumor), tumor) + 3 * share(tumor, 5)
          - add: {voxels: "fill_slices(tumor and solid > tumor.solid.percentile(45))", to: core}
      - id: label-tumor
        because: What is abnormal outside the core is edema, with or without infiltrating cells.
        then:
          - label: {voxels: tumor, as: edema}
          - label: {voxels: core, as: necrosis}
          - label: {voxels: rim, as: enhancing}

  - name: review
    rules:
      - id: no-contrast
        because: Without contrast T1, neither enhancing tumor nor the core can be told from edema.
        when: not has(t1c)
        then:
          - not_assessed: {labels: [enhancing, necrosis], says: There is no contrast T1.}
          - retitle: {label: edema, title: "tumor, not subdivided"}

  - include: corrections
  - name: corrections
    rules:
      - id: honor-include
        because: The user marked these voxels as tumor.
        when: given_include.volume > 0
        then:
          - label: {voxels: given_include and not labeled, as: edema}
          - flag: {name: corrected, says: Voxels were added with --include., voxels: given_include}
