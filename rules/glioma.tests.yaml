tests:
  - name: a picture is refused
    given: {is_image: true}
    fires: [refuse-picture]

  - name: a volume is not refused
    given: {is_image: false}
    does_not_fire: [refuse-picture]

  - name: with FLAIR, water is read from it
    fires: [water-on-flair]
    does_not_fire: [cluster-tissues]

  - name: without FLAIR, the tissue that is darkest on T1 stands for free fluid
    without: [flair]
    facts:
      fluid: {source: tissues, t1_level.median: -4}
      gray: {source: tissues, t1_level.median: -0.7}
    fires: {cluster-tissues: [], water-on-t2: [fluid]}
    does_not_fire: {water-on-flair: [], water-on-t2: [gray]}

  - name: the heaviest mass is the tumor, however heavy a sheet of cortex is
    given: {brain.volume: 1400, brain.area: 17000, "shrink(seed, 3).volume": 20, seed.volume: 40}
    facts:
      mass: {source: bright, thickness: 30, area: 1200, abnormality.mass: 100, overlap(leaky): 0}
      cortex:
        {source: bright, thickness: 7, area: 900, abnormality.mass: 120, overlap(leaky): 0, other_side.mean: 0, blurred.mean: 2}
    fires: {notice-mass: [mass], accept-main-lesion: [mass], trim-spurs: [], look-across: []}
    does_not_fire:
      notice-mass: [cortex]
      notice-mass-in-few-slices: [mass, cortex]
      accept-main-lesion: [cortex]
      accept-second-lesion: [cortex]
    adds: {seed: [mass]}

  - name: a thin plaque is no tumor
    given: {"shrink(seed, 3).volume": 0, seed.volume: 0}
    facts:
      plaque: {source: bright, thickness: 8}
    does_not_fire: [notice-mass, accept-main-lesion, trim-spurs, look-across]

  - name: in a scan of 9 mm, a wide region is a mass
    given: {brain.volume: 150, brain.area: 17000}
    facts:
      wide: {source: bright, thickness: 9, area: 900, abnormality.mass: 20}
      strip: {source: bright, thickness: 6, area: 150}
    fires: {notice-mass-in-few-slices: [wide]}
    does_not_fire: {notice-mass-in-few-slices: [strip]}

  - name: a small focus counts if it enhances strongly, but choroid plexus does not
    facts:
      focus: {source: bright, thickness: 11, overlap(leaky): 0.4, enhancement.percentile(95): 8, abnormality.mass: 6}
      plexus: {source: bright, thickness: 7, overlap(leaky): 0.3, enhancement.percentile(95): 8}
      coil_flare: {source: bright, thickness: 11, overlap(leaky): 0.2, enhancement.percentile(95): 3}
    fires: {notice-enhancing-focus: [focus]}
    does_not_fire: {notice-enhancing-focus: [plexus, coil_flare]}

  - name: a second mass counts unless it has a twin or is not bright on T2
    facts:
      first: {source: bright, thickness: 40, abnormality.mass: 300, other_side.mean: 0, blurred.mean: 4}
      focus: {source: bright, thickness: 16, abnormality.mass: 15, t2_z.median: 2, other_side.mean: 0, blurred.mean: 3}
      marrow: {source: bright, thickness: 14, abnormality.mass: 15, t2_z.median: 0, other_side.mean: 0, blurred.mean: 3}
      cap:
        {source: bright, thickness: 14, abnormality.mass: 15, t2_z.median: 2, other_side.mean: 2.5, blurred.mean: 3, distance_to(main): 30}
    fires: {accept-second-lesion: [focus], reject-paired-region: [cap]}
    does_not_fire: {accept-second-lesion: [marrow, cap], reject-paired-region: [focus]}
    adds: {seed: [first, focus]}

  - name: a lump of enhancement is tumor, and a strand is a vessel
    given: {clear.volume: 5}
    facts:
      ring: {source: lumps, volume: 20, elongation: 3.5}
      nodule: {source: lumps, volume: 2, elongation: 1.3}
      speck: {source: lumps, volume: 0.2, elongation: 1.3}
      strand: {source: lumps, volume: 0.4, elongation: 5}
    fires: {find-enhancing-lumps: [], reject-vessel: [strand], accept-enhancing-mass: [ring, nodule]}
    does_not_fire: {reject-vessel: [ring, nodule], accept-enhancing-mass: [strand, speck]}
    adds: {mass: [ring, nodule]}

  - name: a speck of enhancement starts no search
    given: {clear.volume: 0.05}
    does_not_fire: [find-enhancing-lumps]

  - name: fluid in the tumor is a cyst, and fluid beside it or with a twin is not
    given: {inside.t2_z.percentile(60): 4, inside.flair_z.percentile(45): 3}
    facts:
      fluid: {kind: cluster, source: contents, t2_z.median: 7, flair_z.median: 0}
      edema: {kind: cluster, source: contents, t2_z.median: 5, flair_z.median: 5}
      cyst: {kind: region, source: pools, "contact(tumor or tumor_fluid or not brain, 3)": 0.95, fluid_across.mean: 0.3}
      cistern: {kind: region, source: pools, "contact(tumor or tumor_fluid or not brain, 3)": 0.5, fluid_across.mean: 0.3}
      ventricle: {kind: region, source: pools, "contact(tumor or tumor_fluid or not brain, 3)": 0.9, fluid_across.mean: 3}
    fires: {find-tumor-fluid: [fluid], accept-cyst: [cyst]}
    does_not_fire: {find-tumor-fluid: [edema], accept-cyst: [cistern, ventricle]}

  - name: a large tumor with one enhancing nodule has a non-enhancing core
    given: {tumor.volume: 150, (rim and clear).volume: 1}
    fires: [find-non-enhancing-core, label-core]
    flags: [non-enhancing-core]

  - name: in a small tumor, even a faint nodule is the core
    given: {tumor.volume: 25, (rim and clear).volume: 0.3, rim.volume: 1}
    does_not_fire: [find-non-enhancing-core]

  - name: without contrast, the tumor is not subdivided
    without: [t1c]
    given: {tumor.volume: 150}
    fires: [label-tumor, report-no-contrast]
    does_not_fire: [find-non-enhancing-core, label-core]

  - name: a bright, ring-enhancing tumor needs no review
    given: {tumor.volume: 90, peak: 8, rim.volume: 20, clear.volume: 18}
    facts:
      main: {source: bright, role: main}
      spur: {source: bright, overlap(tumor): 0.9}
      cortex: {source: bright, overlap(tumor): 0, t2_z.median: 1, abnormality.percentile(90): 1.6, thickness: 6}
    does_not_fire:
      - report-no-contrast
      - flag-no-flair
      - flag-faint-lesion
      - flag-little-enhancement
      - flag-rejected-enhancement
      - flag-second-lesion
      - flag-doubtful-region
    flags: []

  - name: a faint tumor with a nodule and a second focus is flagged for each
    given: {tumor.volume: 20, peak: 3, rim.volume: 1, clear.volume: 1}
    facts:
      focus: {source: bright, role: second}
    fires: [flag-faint-lesion, flag-little-enhancement, flag-second-lesion]
    flags: [faint-lesion, little-enhancement, second-lesion]

  - name: what was rejected is flagged
    given: {tumor.volume: 90, peak: 8, rim.volume: 0, clear.volume: 0.6}
    facts:
      plaque: {source: bright, overlap(tumor): 0, t2_z.median: 3, abnormality.percentile(90): 3, thickness: 8}
    fires: [flag-rejected-enhancement, flag-doubtful-region]
    flags: [rejected-enhancement, doubtful-region]

  - name: an exam without FLAIR is flagged
    without: [flair]
    fires: [flag-no-flair]

  - name: included voxels are labeled
    given: {given_include.volume: 2}
    fires: [honor-include]

  - name: nothing is included without a mask
    given: {given_include.volume: 0}
    does_not_fire: [honor-include]
