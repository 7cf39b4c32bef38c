tests:
  - name: an 8-bit image keeps its gray levels
    given: {is_image: true, everywhere.picture.max: 231}
    fires: [take-gray-levels]
    does_not_fire: [convert-gray-levels, refuse-volume]

  - name: a 12-bit image is converted
    given: {is_image: true, everywhere.picture.max: 3100}
    fires: [convert-gray-levels]
    does_not_fire: [take-gray-levels]

  - name: a volume is refused
    given: {is_image: false}
    fires: [refuse-volume]

  - name: four nodes become the paper's four classes
    given: {median_tissue: 100}
    facts:
      black: {gray.mean: 1}
      dark: {gray.mean: 65}
      middle: {gray.mean: 102}
      bright: {gray.mean: 170}
    fires: {classify-background: [black], classify-csf: [dark], classify-gray-matter: [middle], classify-tumor: [bright]}
    does_not_fire: {classify-background: [dark], classify-csf: [middle], classify-gray-matter: [bright]}
    adds: {tumor: [bright]}

  - name: the brightest node is no tumor if it is hardly brighter than the rest
    given: {median_tissue: 100}
    facts: {brightest: {gray.mean: 110}}
    does_not_fire: [classify-tumor]

  - name: included voxels become tumor
    given: {given_include.volume: 2}
    fires: [honor-include]
    flags: [corrected]

  - name: nothing is included without a mask
    given: {given_include.volume: 0}
    does_not_fire: [honor-include]
