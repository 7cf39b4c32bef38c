tests:
  - name: excluded voxels lose their label
    given: {given_exclude.volume: 2}
    fires: [honor-exclude]

  - name: nothing is excluded without a mask
    given: {given_exclude.volume: 0}
    does_not_fire: [honor-exclude]
