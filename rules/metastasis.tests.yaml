tests:
  - name: a round lump in the brain is a metastasis, and one that goes on or is dark on FLAIR is a vessel
    facts:
      lesion:
        candidate: true
        volume: 0.1
        leak: 0.2
        flair_level.mean: 1.3
        overlap(swelling): 0
        roundness: 0.85
        step: 0.6
        "contact(normal_brain or swelling, 3)": 0.9
        brain_depth.mean: 10
      vein: {candidate: true, volume: 0.1, leak: 0.9, overlap(swelling): 0}
      artery: {candidate: true, volume: 0.1, leak: 0.2, flair_level.mean: 0.5, overlap(swelling): 0}
      dura: {candidate: true, volume: 4, roundness: 0.35, thickness: 6}
      lobed:
        candidate: true
        volume: 20
        roundness: 0.5
        thickness: 13
        step: 0.4
        enhancement.percentile(75): 0.7
        "contact(normal_brain or swelling, 3)": 0.7
    fires: {accept-irregular-mass: [lobed], accept-round-lesion: [lesion], reject-vessel: [vein, artery]}
    does_not_fire: {accept-round-lesion: [vein, artery, dura], reject-vessel: [lesion], accept-irregular-mass: [dura]}
    adds: {core: [lesion, lobed]}

  - name: a round wall in edema is a lesion, unless it does not enhance or is known already
    facts:
      cyst: {source: walled, roundness: 0.85, enhancement.percentile(95): 0.4, overlap(core): 0}
      gyrus: {source: walled, roundness: 0.85, enhancement.percentile(95): 0.05}
      known: {source: walled, roundness: 0.95, enhancement.percentile(95): 0.9, overlap(core): 0.9}
    fires: {accept-walled-lesion: [cyst]}
    does_not_fire: {accept-walled-lesion: [gyrus, known]}
    flags: [faint-rim]

  - name: lesions are labeled
    given: {core.volume: 3}
    fires: [label-lesions]
    does_not_fire: [no-flair]

  - name: without FLAIR, edema is not assessed
    without: [flair]
    given: {core.volume: 0}
    fires: [no-flair]
    does_not_fire: [label-lesions]

  - name: included voxels become tumor
    given: {given_include.volume: 2}
    fires: [honor-include]
    flags: [corrected]

  - name: nothing is included without a mask
    given: {given_include.volume: 0}
    does_not_fire: [honor-include]

  - name: a 2D image is refused
    given: {is_image: true}
    fires: [refuse-image]

  - name: a volume is not
    given: {is_image: false}
    does_not_fire: [refuse-image]
