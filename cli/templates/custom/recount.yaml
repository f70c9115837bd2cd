# yaml-language-server: $schema=.github/recount.schema.json
version: 1
title: The title of your paper
description: An interactive appendix. Your browser recomputes every number in it.
# authors:
#   - {name: Your name, affiliation: Your institution}

studies:
  - study: ./calibration/study.ts
    data:
      kind: simulated # with your own results: imported
      about: No model gave these answers.
    # The table that calibration/study.ts declares. If your headers differ, name them under `tables:`.
    sources: {answers: data}
    # tables:
    #   answers:
    #     columns: {model: LLM, item: Question, confidence: Probability, correct: Right}

## To check what your paper prints, choose a number on the site, then "Copy as claim", and paste it under `claims:`.
claims:
