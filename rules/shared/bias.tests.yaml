pack: clark
tests:
  - name: uneven T1s are corrected, and even sequences are left alone
    given:
      bias_tissue.drift(t1): 0.5
      bias_tissue.drift(t1c): 0.5
      bias_tissue.drift(t2): 0.15
      bias_tissue.drift(flair): 0.15
      bias_tissue.drift(pd): 0.15
    fires: [correct-t1-bias, correct-t1c-bias]
    does_not_fire: [correct-t2-bias, correct-flair-bias, correct-pd-bias]

  - name: uneven T2, FLAIR and PD are corrected, and even T1s are left alone
    given:
      bias_tissue.drift(t2): 0.5
      bias_tissue.drift(flair): 0.5
      bias_tissue.drift(pd): 0.5
      bias_tissue.drift(t1): 0.15
      bias_tissue.drift(t1c): 0.15
    fires: [correct-t2-bias, correct-flair-bias, correct-pd-bias]
    does_not_fire: [correct-t1-bias, correct-t1c-bias]
