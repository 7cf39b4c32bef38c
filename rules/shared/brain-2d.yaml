format: 1
title: Finds the layers `head` and `brain` in a 2D image, in any plane
params:
  head_width: {value: 155, range: [100, 200], unit: mm, tune: false, doc: The width of a head. It gives an image without spacing its scale.}
stages:
  - name: head-2d
    when: is_image
    rules:
      - id: find-head
        because: The head is the largest solid thing in the image.
        then:
          - compute: {picture: "first(image, t1c, flair, t2, t1, pd)"}
          - measure:
              detail: min(everywhere.thickness / 200, 20)
          - compute: {blurred: "smooth(picture, detail)"}
          - measure:
              air: everywhere.blurred.percentile(5)
              tissue_level: (blurred > everywhere.blurred.mean).blurred.median
          - define:
              solid: blurred > between(air, tissue_level, 0.4)
              head: largest(open(fill_slices(close(solid, 2 * detail)), 5 * detail))
      - id: scale-by-head
        because: The brain is even tissue inside the dark skull.
        when: not has_spacing and head.volume > 0
        then:
          - rescale: {pixel: "clip(head_width / hull(head).thickness, 0.01, 20)"}
  - name: brain-2d
    when: is_image
    rules:
      - id: find-even-tissue
        because: The brain is even tissue inside the dark skull.
        then:
          - compute:
              head_depth: depth(fill_slices(close(head, 15)) and shrink(everywhere, pixel))
              fine: smooth(picture, 0.8)
              rough: smooth(gradient(fine), 3) / max(smooth(fine, 3), 0.001)
          - define:
              deep: head and head_depth > 18
              even: largest(open(deep and rough < deep.rough.median, 2))
          - compute:
              shade: fine / even.fine.median
      - id: follow-skull
        because: The brain is even tissue inside the dark skull.
        then:
          - compute:
              bone: ramp(shade, 0.75, 0.35)
              gain: where(head_depth > 4, 0.06 - 0.25 * bone - 0.2 * ramp(rough, 0.08, 0.2), -1)
          - define:
              first_try: outline(even, gain, bone, 1, 150)
              brain: outline(first_try, gain, bone + clip(-4 * outward(min(shade, 1), first_try), -1, 1), 1, 150)
