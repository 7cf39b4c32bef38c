format: 1
title: Finds the layer `brain` in a volume, and the value `has_skull`

params:
  bone_level: {value: 0.45, range: [0.3, 0.6], tune: false, doc: "Bone is darker than this share of the brain's brightness."}
  tissue_level: {value: 0.6, range: [0.45, 0.75], tune: false, doc: Brain tissue has at least this share of the median brightness in every sequence.}
  fat_level: {value: 1.5, range: [1.3, 2], tune: false, doc: Fat on T1 is brighter than the brain by this factor.}
  scalp_depth: {value: 6, range: [3, 10], unit: mm, tune: false, doc: No brain lies nearer to the skin.}
  bridge_radius: {value: 4, range: [2.5, 6], unit: mm, tune: false, doc: The nerves and vessels that leave the skull vanish when shrunk by this.}

stages:
  - name: brain-coverage
    when: not is_image
    rules:
      - id: find-common-signal
        because: Sequences can be compared only where all of them have signal. Zeros that they enclose are fluid.
        then:
          - define:
              common_signal: >-
                fill_slices(signal and first(t1, 1) != 0 and first(t1c, 1) != 0 and first(t2, 1) != 0
                and first(flair, 1) != 0 and first(pd, 1) != 0)
          - set: {has_skull: false}

  - name: brain-probe
    doc: A few slices above the eyes show whether the skull is still there.
    when: not is_image and given_mask.volume == 0
    within: grow(slab(common_signal, 50, 1), 1.5 * pixel)
    rules:
      - id: probe-for-skull
        because: Without a skull, the solid tissue in the middle of a slice reaches out to the edge of the signal.
        then:
          - blend: {maps: [t1, t1c, t2, flair, pd], relative_to: common_signal, as: probe_level}
          - define:
              probe_middle: shrink(fill_slices(probe_level > 0.25 * common_signal.probe_level.percentile(95)), 15)
              probe_solid: connected(shrink(probe_level > bone_level * probe_middle.probe_level.median, 3), probe_middle)
              probe_rim: common_signal and not shrink(common_signal, 3)
          - measure: {rim_reached: "probe_rim.overlap(grow(probe_solid, 5))"}
      - id: notice-skull
        because: Air or dark bone lies between the middle and the edge of the signal.
        when: rim_reached < 0.2 or common_signal.area > 22000
        then: [{set: {has_skull: true}}]

  - name: head
    when: has_skull
    rules:
      - id: find-head
        because: The head is the largest thing that is brighter than air.
        then:
          - blend: {maps: [t1, t1c, t2, flair, pd], relative_to: common_signal, as: head_level}
          - measure: {air_limit: "between(common_signal.head_level.percentile(5), common_signal.head_level.percentile(98), 0.1)"}
          - define:
              head_outline: largest(open(fill_slices(close(head_level > air_limit, 4)), 4))
              head_middle: slab(shrink(head_outline, 20), 35, 30)

  - name: skull-removal
    when: has_skull
    within: grow(head_outline, 3)
    rules:
      - id: find-brain-like-tissue
        because: Bone is dark in every sequence, muscle is dark on T2 and FLAIR, and fat is bright on T1.
        then:
          - blend: {maps: [t1, t1c, t2, flair, pd], by: lowest, relative_to: head_middle, as: darkest_level}
          - blend: {maps: [t1, t1c, t2, flair, pd], relative_to: head_middle, as: head_level}
          - define:
              under_scalp: head_outline and shrink(head_outline or not everywhere, scalp_depth)
              brain_like: under_scalp and darkest_level > tissue_level
      - id: drop-fat
        because: Fat and marrow are much brighter on T1 than any part of the brain.
        when: has(t1) or has(t1c)
        then:
          - remove: {voxels: "first(t1 / head_middle.t1.median, t1c / head_middle.t1c.median) > fat_level", from: brain_like}
      - id: cut-bridges
        because: Only thin bridges join the brain to the eyes, face and neck.
        then:
          - define:
              brain_seed: connected(shrink(brain_like, bridge_radius), head_middle)
              cranium: connected(brain_like and grow(brain_seed, bridge_radius + 2), brain_seed)
      - id: close-sulci
        because: Sulci, cisterns and ventricles belong to the brain.
        then:
          - define:
              cranium: fill_slices(close(cranium, 8))

  - name: brain
    when: not is_image
    rules:
      - id: use-given-mask
        because: The user knows where the brain is.
        when: given_mask.volume > 0
        then:
          - define: {brain: given_mask and common_signal}

      - id: use-stripped-input
        because: In an exam without skull, everything that has signal is brain.
        when: given_mask.volume == 0 and not has_skull
        then:
          - define: {brain: common_signal}

      - id: use-skull-removal
        because: The brain is what the skull encloses.
        when: has_skull
        then:
          - define: {brain: cranium and common_signal}
