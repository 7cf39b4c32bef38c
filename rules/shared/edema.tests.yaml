pack: metastasis
tests:
  - name: swelling is looked for on FLAIR
    fires: [find-swelling]

  - name: and not without it
    without: [flair]
    does_not_fire: [find-swelling]
