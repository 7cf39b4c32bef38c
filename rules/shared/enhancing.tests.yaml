pack: meningioma
tests:
  - name: a volume is leveled, and searched for spots
    given: {is_image: false}
    fires: [enhancement-in-volume, find-spots]
    does_not_fire: [enhancement-in-image]

  - name: an image is not
    given: {is_image: true}
    fires: [enhancement-in-image]
    does_not_fire: [enhancement-in-volume, find-spots]

  - name: only the nodes of this stage's SOM are levels
    facts:
      node: {kind: cluster, source: enhancement_level, enhancement.min: 0.3}
      other: {kind: cluster, source: tissue}
    fires: {cut-at-level: [node]}
    does_not_fire: {cut-at-level: [other]}

  - name: a lump is weighed, and a thread is not
    facts:
      lump: {kind: region, source: lump, volume: 5, roundness: 0.9}
      thread: {kind: region, source: lump, volume: 5, roundness: 0.1}
    fires: {weigh-lump: [lump]}
    does_not_fire: {weigh-lump: [thread]}

  - name: another outline of a lump that was taken is left out
    facts:
      best: {kind: region, distinctness: 15, overlap(lumps): 0}
      wider: {kind: region, distinctness: 9, overlap(lumps): 0.7}
    fires: {take-distinct-lump: [best]}
    does_not_fire: {take-distinct-lump: [wider]}
    concludes: {best.candidate: true}
