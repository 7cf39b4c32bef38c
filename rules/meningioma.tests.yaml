tests:
  - name: a compact, even mass on the skull is accepted, but not a sinus or a ring
    given: {is_image: false}
    facts:
      mass:
        candidate: true
        thickness: 25
        step: 0.5
        roundness: 0.9
        solid: 1
        distinctness: 16
        "contact(normal_brain, 8)": 0.5
        overlap(brain): 1
        brain_depth.min: 1
        midline_distance.min: 30
      sinus: {candidate: true, thickness: 6}
      ring: {candidate: true, thickness: 25, step: 0.5, roundness: 0.9, solid: 0.5}
    fires: {weigh-mass: [mass], accept-dural-mass: [mass]}
    does_not_fire: {weigh-mass: [sinus, ring], doubt-dural-base: [mass]}
    adds: {brain: [mass]}
    flags: []

  - name: in a volume, a mass deep in the brain is only flagged
    given: {is_image: false}
    facts: {deep: {likeness: 12, gap: 11}}
    fires: [doubt-dural-base]
    does_not_fire: [accept-dural-mass]

  - name: in an image it is marked too, since its base may lie in another plane
    given: {is_image: true}
    facts: {deep: {likeness: 12, gap: 11}}
    fires: [accept-dural-mass]
    flags: [no-dural-base]

  - name: included voxels become tumor
    given: {given_include.volume: 2}
    fires: [honor-include]
    flags: [corrected]

  - name: nothing is included without a mask
    given: {given_include.volume: 0}
    does_not_fire: [honor-include]
