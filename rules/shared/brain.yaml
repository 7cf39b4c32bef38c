format: 1
title: Finds the layer `brain` in a volume

stages:
  - name: brain
    rules:
      - id: use-given-mask
        because: The user knows where the brain is.
        when: given_mask.volume > 0
        then:
          - define: {brain: given_mask and signal}

      - id: use-stripped-input
        because: In an exam without skull, everything that has signal is brain.
        when: given_mask.volume == 0
        then:
          - define: {brain: fill_slices(signal)}
