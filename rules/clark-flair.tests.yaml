tests:
  - name: CSF is darkest on FLAIR, even where necrosis is darker on T1
    given: {is_abnormal: true}
    facts:
      csf: {source: recluster, t1_z.mean: -2.5, pd_z.mean: -3}
      necrosis: {source: recluster, t1_z.mean: -3, pd_z.mean: 2}
    fires: {label-csf: [csf]}
    does_not_fire: {label-csf: [necrosis]}

  - name: the CSF center starts at the low end of FLAIR
    given: {is_abnormal: true}
    facts:
      fluid: {group: 2, t1_z.mean: -3, pd_z.mean: -3, t2_z.mean: 3}
      edema: {group: 2, t1_z.mean: -1, pd_z.mean: 3, t2_z.mean: 2}
    fires: [expect-csf]
    concludes: {csf_pd: -3}
