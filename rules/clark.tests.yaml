tests:
  - name: a thick asymmetry is suspect, and a strip of cortex is not
    facts:
      mass: {source: asymmetric, thickness: 25}
      strip: {source: asymmetric, thickness: 8}
    fires: {accept-asymmetry: [mass]}
    does_not_fire: {accept-asymmetry: [strip]}
    adds: {suspect: [mass]}

  - name: in a scan of 6 mm, a wide asymmetry is suspect
    given: {everywhere.volume: 150, everywhere.area: 25000}
    facts:
      mass: {source: asymmetric, thickness: 6, area: 900}
      strip: {source: asymmetric, thickness: 6, area: 150}
    fires: {accept-asymmetry-in-few-slices: [mass]}
    does_not_fire: {accept-asymmetry-in-few-slices: [strip]}

  - name: a slice through the mass is abnormal
    given: {suspect.volume: 2, suspect.area: 600}
    fires: [notice-abnormal-slice]
    concludes: {is_abnormal: true}

  - name: a slice that grazes it is not
    given: {suspect.volume: 0.05, suspect.area: 15}
    does_not_fire: [notice-abnormal-slice]

  - name: steps 2 and 3 part the groups, recover a tumor that looks like fat, and find white matter
    given: {is_abnormal: true, group1.volume: 30, intracranial.area: 15000}
    facts:
      fat: {kind: cluster, source: initial, overlap(brain): 0.2, area: 2500, t2_z.mean: -3}
      vessels: {kind: cluster, source: initial, overlap(brain): 0.7, area: 200, t2_z.mean: -2}
      white: {kind: cluster, source: initial, overlap(brain): 0.95, area: 5000, t2_z.mean: -0.8}
      gray: {kind: cluster, source: initial, overlap(brain): 0.9, area: 5000, t2_z.mean: 0.5}
      ring: {kind: region, source: stray, contact(intracranial): 1}
      marrow: {kind: region, source: stray, contact(intracranial): 0.3}
    fires:
      group-extracranial: [fat]
      group-intracranial: [vessels, white, gray]
      find-strays: []
      recover-pathology: [ring]
      label-white-matter: [white]
    does_not_fire:
      group-extracranial: [white]
      group-intracranial: [fat]
      recover-pathology: [marrow]
      label-white-matter: [fat, vessels, gray]
    concludes: {white.tissue: white}

  - name: a stripped slice has no Group 1 to recover from
    given: {is_abnormal: true, group1.volume: 0}
    does_not_fire: [find-strays]

  - name: steps 5 to 7 with a scattered third gray cluster and three compact candidates
    given: {is_abnormal: true, radius: 1, pathology_mask.volume: 5}
    facts:
      csf: {source: recluster, t1_z.mean: -3, pd_z.mean: 0.3, t2_z.mean: 3, water.mean: 0.8, density(radius): 0.5}
      gray1: {source: recluster, t1_z.mean: 0, pd_z.mean: -0.4, t2_z.mean: 0, water.mean: 0, density(radius): 0.3}
      gray2: {source: recluster, t1_z.mean: -0.5, pd_z.mean: 0.2, t2_z.mean: 0.5, water.mean: 0.5, density(radius): 0.2}
      gray3: {source: recluster, t1_z.mean: -1, pd_z.mean: 0.7, t2_z.mean: 1, water.mean: 1, density(radius): 0.1}
      ring: {source: recluster, t1_z.mean: 3, pd_z.mean: 2.2, t2_z.mean: 1.6, water.mean: 1.6, density(radius): 0.5}
      edema: {source: recluster, t1_z.mean: -0.7, pd_z.mean: 2, t2_z.mean: 2, water.mean: 2, density(radius): 0.7}
      necrosis: {source: recluster, t1_z.mean: -2, pd_z.mean: 2.5, t2_z.mean: 3, water.mean: 3, density(radius): 0.8}
    fires:
      label-csf: [csf]
      label-gray-matter: [gray1, gray2]
      suspect-third-gray: [gray3]
      label-third-gray: [gray3]
      keep-candidates: [ring, edema, necrosis]
      name-candidate-tumor: [ring]
      name-candidate-edema1: [edema]
      name-candidate-edema2: [necrosis]
      accept-candidate-tumor: [ring]
      accept-candidate-edema1: [edema]
      accept-candidate-edema2: [necrosis]
      drop-far-specks: []
    does_not_fire:
      label-csf: [necrosis]
      label-gray-matter: [csf, gray3]
      suspect-third-gray: [ring, edema]
      keep-candidates: [gray3]
      name-candidate-tumor: [edema]
      name-candidate-edema1: [ring, necrosis]
      name-candidate-edema2: [edema]
      reject-normal-candidate: [ring, edema, necrosis]
    adds: {pathology_mask: [ring, edema, necrosis]}

  - name: a compact third cluster is not gray, the lowest of four in PD is dropped, and scattered candidates fail
    given: {is_abnormal: true, radius: 1, pathology_mask.volume: 0}
    facts:
      csf: {source: recluster, t1_z.mean: -3, pd_z.mean: 0.3, t2_z.mean: 3, water.mean: 0.8, density(radius): 0.5}
      gray1: {source: recluster, t1_z.mean: 0, pd_z.mean: -0.4, t2_z.mean: 0, water.mean: 0, density(radius): 0.3}
      gray2: {source: recluster, t1_z.mean: -0.5, pd_z.mean: 0.2, t2_z.mean: 0.5, water.mean: 0.5, density(radius): 0.2}
      compact: {source: recluster, t1_z.mean: -1, pd_z.mean: 0.7, t2_z.mean: 1, water.mean: 1, density(radius): 0.7}
      vessels: {source: recluster, t1_z.mean: 3, pd_z.mean: 1, t2_z.mean: 2, water.mean: 1.5, density(radius): 0.1}
      cortex: {source: recluster, t1_z.mean: -0.7, pd_z.mean: 2, t2_z.mean: 2, water.mean: 2, density(radius): 0.2}
      sulci: {source: recluster, t1_z.mean: -2, pd_z.mean: 1.2, t2_z.mean: 3, water.mean: 1.7, density(radius): 0.1}
    does_not_fire:
      label-third-gray: [compact]
      keep-candidates: [compact]
      accept-candidate-tumor: [vessels]
      accept-candidate-edema1: [cortex]
      accept-candidate-edema2: [sulci]
      drop-far-specks: []
    concludes: {vessels.role: candidate-tumor, cortex.role: candidate-edema1, sulci.role: candidate-edema2}

  - name: a candidate that is bright in nothing is normal, however compact
    given: {is_abnormal: true, radius: 1}
    facts:
      nucleus: {role: candidate-edema1, t1_z.mean: 0, water.mean: 0.6, density(radius): 0.7}
    fires: {reject-normal-candidate: [nucleus]}
    does_not_fire: {accept-candidate-edema1: [nucleus]}

  - name: pathology that is brighter than white matter enhances
    given:
      is_abnormal: true
      surroundings.t1c_even.percentile(75): 100
      pathology_mask.t1c_even.percentile(95): 160
      pathology_mask.t1_z.percentile(95): 3
    fires: [notice-enhancement]

  - name: pathology that is no brighter does not
    given:
      is_abnormal: true
      surroundings.t1c_even.percentile(75): 100
      pathology_mask.t1c_even.percentile(95): 102
      pathology_mask.t1_z.percentile(95): 1.2
    does_not_fire: [notice-enhancement]

  - name: step 9 takes the second and the third when each is nearer to tumor
    given: {enhances: true}
    facts:
      first: {source: pathology, t1_z.mean: 3.5}
      second: {source: pathology, t1_z.mean: 3}
      third: {source: pathology, t1_z.mean: 2}
      edema: {source: pathology, t1_z.mean: -0.5}
      necrosis: {source: pathology, t1_z.mean: -2}
    fires:
      label-brightest-as-tumor: [first]
      reject-darkest-two: [necrosis, edema]
      name-second-brightest: [second]
      label-second-as-tumor: [second]
      label-third-as-tumor: [third]
    does_not_fire:
      label-brightest-as-tumor: [second]
      reject-darkest-two: [third]
      name-second-brightest: [third]
    adds: {tumor: [first, second, third]}

  - name: step 9 never tests the third when the second fails
    given: {enhances: true}
    facts:
      first: {source: pathology, t1_z.mean: 3.5}
      second: {source: pathology, t1_z.mean: 1}
      third: {source: pathology, t1_z.mean: 0.9}
      edema: {source: pathology, t1_z.mean: -0.5}
      necrosis: {source: pathology, t1_z.mean: -2}
    does_not_fire: {label-second-as-tumor: [second], label-third-as-tumor: [third]}
    adds: {tumor: [first]}

  - name: pathology without tumor is flagged
    given: {pathology_mask.volume: 40, suspect.volume: 30}
    fires: [report-no-enhancement]
    does_not_fire: [report-empty-pathology]
    flags: [no-enhancement]

  - name: pathology with tumor is not
    given: {pathology_mask.volume: 40, suspect.volume: 30}
    facts:
      ring: {kind: cluster, verdict: tumor}
    does_not_fire: [report-no-enhancement]

  - name: an asymmetry that gives no pathology is flagged
    given: {pathology_mask.volume: 0, suspect.volume: 5}
    fires: [report-empty-pathology]
    flags: [asymmetry-without-pathology]

  - name: included voxels are labeled
    given: {given_include.volume: 2}
    fires: [honor-include]
    flags: [corrected]

  - name: nothing is included without a mask
    given: {given_include.volume: 0}
    does_not_fire: [honor-include]
