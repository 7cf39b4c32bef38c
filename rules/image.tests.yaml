tests:
  - name: a volume is refused
    given: {is_image: false}
    fires: [refuse-volume]

  - name: an image is not
    given: {is_image: true}
    does_not_fire: [refuse-volume]

  - name: each SOM node is cut on its own side of normal brain
    facts:
      light: {kind: cluster, source: brighter, tone.min: 1.3}
      shadow: {kind: cluster, source: darker, soft.max: 0.8}
    fires: {cut-at-bright-node: [light], cut-at-dark-node: [shadow]}
    does_not_fire: {cut-at-bright-node: [shadow], cut-at-dark-node: [light]}

  - name: white matter is too dim to be weighed, and a ventricle on T1 too dark
    given: {texture: 0.04}
    facts:
      white: {kind: region, source: bright, tone.mean: 1.08, tone.percentile(90): 1.15, roundness: 0.8}
      ventricle: {kind: region, source: dark, tone.mean: 0.4}
      glioma:
        kind: region
        source: dark
        tone.mean: 0.75
        deficit.mean: 0.25
        thickness: 20
        area: 625
        slope.median: 0.04
        roundness: 0.8
        "contact(tissue, 12)": 0.7
    fires: {weigh-dark-region: [glioma]}
    does_not_fire: {weigh-bright-region: [white], weigh-dark-region: [ventricle]}
    concludes: {glioma.darkness: 125}

  - name: a round, bright mass is weighed
    given: {texture: 0.04, nearby.slope.median: 0.04, nearby.overlap(tissue): 0.9}
    facts:
      mass:
        kind: region
        source: bright
        tone.mean: 1.6
        tone.median: 1.6
        tone.mad: 0.1
        roundness: 1
        thickness: 30
        glow.mean: 0.6
        twin_glow.mean: 0
        brain_depth.mean: 10
        overlap(inner): 1
    fires: {weigh-bright-region: [mass]}
    concludes: {mass.one_sided: 1, mass.bulk_mm: 30}

  - name: the clearest bright mass goes before a dark one, and a second is reported
    facts:
      mass: {salience: 60, tone.median: 1.5, overlap(lesion): 1}
      other: {salience: 20, tone.median: 1.5, overlap(lesion): 0}
      edema: {salience: null, darkness: 150}
    fires: {accept-clear-mass: [mass], report-second-mass: [other]}
    does_not_fire: {accept-dark-mass: [edema], accept-faint-mass: [other], recognize-ventricles: [mass]}
    adds: {lesion: [mass]}
    flags: [second-mass]

  - name: a dark mass goes before a faint bright one
    facts:
      faint: {salience: 7, darkness: null, tone.median: 1.2}
      glioma: {salience: null, darkness: 150}
    fires: {accept-dark-mass: [glioma]}
    does_not_fire: {accept-clear-mass: [faint], accept-faint-mass: [faint], report-second-mass: [faint]}
    flags: [dark-mass]

  - name: a faint mass is shown with a flag, and bright ventricles are not
    facts:
      faint: {salience: 7, tone.median: 1.2}
      ventricles: {salience: 12, tone.median: 2.4, roundness: 0.7, symmetry(brain): 0.85}
    fires: {accept-faint-mass: [faint], recognize-ventricles: [ventricles]}
    adds: {lesion: [faint]}
    flags: [faint-mass]

  - name: with no mass, a lone group of spots is shown, but not one of a pair
    facts:
      lone: {source: focus, area: 130, glow.mean: 0.2, twin_glow.mean: 0.04, spots.overlap(r): 0.7, "contact(tissue, 12)": 0.97}
      paired: {source: focus, area: 300, glow.mean: 0.2, twin_glow.mean: 0.18}
    fires: {accept-lone-focus: [lone]}
    does_not_fire: {accept-lone-focus: [paired]}

  - name: a bright tumor gets its edge placed
    given: {lesion.area: 600}
    facts: {mass: {source: bright, role: tumor}}
    fires: [place-bright-edge, label-lesion]
    does_not_fire: [widen-vague-mass]

  - name: a dark tumor is widened
    given: {lesion.area: 600}
    facts: {mass: {source: dark, role: tumor}}
    fires: [widen-vague-mass]
    does_not_fire: [place-bright-edge]

  - name: without a lesion nothing is labeled
    given: {lesion.area: 0}
    does_not_fire: [label-lesion]

  - name: included voxels become tumor
    given: {given_include.volume: 2}
    fires: [honor-include]
    flags: [corrected]

  - name: nothing is included without a mask
    given: {given_include.volume: 0}
    does_not_fire: [honor-include]
