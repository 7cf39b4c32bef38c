pack: image
tests:
  - name: an image without spacing is scaled, first by its frame and then by the head
    given: {is_image: true, has_spacing: false, head.area: 20000, head.thickness: 150, everywhere.thickness: 256}
    fires: [scale-by-frame, scale-by-head]

  - name: a DICOM slice keeps its own spacing
    given: {is_image: true, has_spacing: true, head.area: 20000}
    does_not_fire: [scale-by-frame, scale-by-head]

  - name: in a sagittal image the cerebellum joins the brain, and the neck and the fat of the face do not
    given:
      is_image: true
      head.area: 36000
      head.thickness: 155
      head.symmetry(head): 0.88
      even.area: 9000
      brain.voxel_count: 12000
      everywhere.blurred.percentile(3): 2
      flesh: 90
      given_mask.area: 0
      "signal.overlap(grow(head, 5))": 0.6
    facts:
      cerebrum: {source: even_piece, area: 7000, forward(head): 0.7, shade.median: 1, rough.median: 0.04}
      cerebellum: {source: even_piece, area: 1500, forward(head): 0.4, distance_to(main): 3, rough.median: 0.05}
      neck: {source: even_piece, area: 1100, forward(head): 0.15, distance_to(main): 15, rough.median: 0.09}
      mass: {source: even_bright, "contact(even, 14)": 0.4}
      cheek: {source: even_bright, "contact(even, 14)": 0}
    fires: {take-main-piece: [cerebrum], join-nearby-piece: [cerebellum], join-embedded-mass: [mass], follow-skull: []}
    does_not_fire:
      take-main-piece: [neck]
      join-nearby-piece: [neck]
      join-pieces-of-oval-head: [neck]
      join-temporal-lobe: [neck]
      join-embedded-mass: [cheek]
      use-stripped-image: []
      use-given-mask-2d: []
      refuse-image-without-brain: []

  - name: in a high axial image, a far piece is brain too
    given: {is_image: true, head.area: 23000, head.thickness: 155, head.symmetry(head): 0.98}
    facts:
      frontal: {source: even_piece, area: 4500, forward(head): 0.7, shade.median: 1}
      occipital: {source: even_piece, area: 1500, forward(head): 0.25, distance_to(main): 30, shade.median: 0.95}
    fires: {join-pieces-of-oval-head: [frontal, occipital]}

  - name: in a low axial image, a temporal lobe joins the cerebellum
    given: {is_image: true}
    facts:
      cerebellum: {source: even_piece, area: 4500, forward(head): 0.3}
      temporal: {source: even_piece, area: 600, forward(head): 0.6, forward(main): 1.3, distance_to(main): 20}
    fires: {join-temporal-lobe: [temporal]}

  - name: a brain on a blank ground is taken whole
    given:
      is_image: true
      "signal.overlap(grow(head, 5))": 1
      (3 < head_depth < 12).shade.percentile(15): 0.7
      (1 < head_depth < 5).shade.median: 0.9
    fires: [use-stripped-image]

  - name: a given mask is used
    given: {is_image: true, given_mask.area: 14000, "(given_mask and signal and not grow(head, 5)).area": 0}
    fires: [use-given-mask-2d]
    does_not_fire: [refuse-mask-beyond-head]

  - name: a mask of the whole picture is refused
    given: {is_image: true, given_mask.area: 60000, "(given_mask and signal and not grow(head, 5)).area": 90}
    fires: [refuse-mask-beyond-head]

  - name: an image without even tissue is refused
    given: {is_image: true, even.area: 0, brain.voxel_count: 0}
    fires: [refuse-image-without-brain]
    does_not_fire: [follow-skull]
