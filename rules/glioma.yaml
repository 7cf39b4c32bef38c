format: 1
name: glioma
title: Adult glioma
scope: Untreated gliomas in adults.
sequences:
  needs: [flair]
  uses: [t1, t1c, t2]
labels:
  1: {name: necrosis, title: necrotic or non-enhancing core}
  2: {name: edema, title: edema}
  3: {name: enhancing, title: enhancing tumor}
groups:
  whole: [necrosis, edema, enhancing]
  core: [necrosis, enhancing]
  enhancing: [enhancing]
params:
  seed_level: {value: 1.6, range: [1, 3], unit: SD, doc: Abnormality that starts a lesion.}
  second_share: {value: 0.5, range: [0.1, 1], doc: Mass of a further lesion over that of the first.}
  edge_share: {value: 0.4, range: [0.2, 0.7], doc: Where the edge lies between surroundings and lesion.}
  clear_enhancement: {value: 2.5, range: [1, 5], unit: SD, doc: Enhancement that is not noise.}
terms:
  strong: {shape: smf, points: [clear_enhancement - 1, clear_enhancement + 1]}
stages:
  - include: brain
  - name: features
    rules:
      - id: scale-flair
        because: Intensities mean something only against the rest of the brain.
        then:
          - compute:
              flair_z: (flair - brain.flair.median) / brain.flair.mad
      - id: scale-t2
        because: Likewise for T2. Without T2 this rule waits forever, and the trace says so.
        then:
          - compute:
              t2_z: (t2 - brain.t2.median) / brain.t2.mad
      - id: enhancement
        because: Enhancement is what contrast T1 shows and plain T1 does not.
        then:
          - compute:
              gain: residual(t1c, first(t1, 0), brain)
              enhancement: (gain - brain.gain.median) / brain.gain.mad
      - id: abnormality
        because: Tumors are bright on FLAIR and T2, and on one side only.
        then:
          - compute:
              brightness: flair_z + 0.3 * first(t2_z, 0)
              blurred: smooth(brightness, 2.5, brain)
              abnormality: (blurred - 0.5 * max(mirror(blurred, brain), 0)) * depth(brain, 5) / 5
          - split: {voxels: brain and abnormality > seed_level, as: candidates, min_volume: 0.2}
      - id: main-lesion
        because: The heaviest abnormal region is the tumor.
        when: {r: region where source == "candidates"}
        pick: {highest: abnormality.mass}
        then:
          - set: {fact: r, role: main}
          - add: {voxels: r, to: seed}
      - id: second-lesion
        because: A second lesion must be comparable to the first.
        when:
          main: region where role == "main"
          r: region where source == "candidates" and abnormality.mass >= second_share * main.abnormality.mass
        then:
          - add: {voxels: r, to: seed}
          - flag: {name: several-lesions, says: There is more than one lesion., voxels: r}
  - name: lesion
    within: grow(seed, 18)
    rules:
      - id: outline
        because: The edge lies part of the way from the surroundings to the lesion.
        then:
          - define:
              near: brain and grow(seed, 15)
          - measure:
              edge: between((near and not seed).brightness.median, seed.brightness.median, edge_share)
          - define:
              lesion: fill_slices(connected(open(near and smooth(brightness, 1) > edge, 1.5), seed))
          - label: {voxels: lesion, as: edema}
      - id: recluster
        because: The brightest voxels show what enhancing tumor looks like here.
        when: lesion.enhancement.percentile(98) is strong
        then:
          - cluster:
              voxels: lesion
              as: lesion
              method: ssfcm
              features: [enhancement, flair_z, t2_z]
              classes:
                - name: enhancing
                  train: enhancement > lesion.enhancement.percentile(90)
                  prototypes: 2
                  membership: enhancing_degree
                - {name: other, train: enhancement < 1, prototypes: 3}
      - id: core
        because: The core is the enhancing rim and all that it encloses.
        then:
          - define: {rim: lesion and enhancing_degree > 0.5}
          - label: {voxels: "fill_slices(close(rim, 4))", as: necrosis}
          - label: {voxels: rim, as: enhancing}
      - id: no-contrast
        because: Enhancement shows only on contrast T1.
        when: not has(t1c)
        then:
          - not_assessed: {labels: [enhancing, necrosis], says: There is no contrast T1.}
          - retitle: {label: edema, title: "tumor, not subdivided"}
