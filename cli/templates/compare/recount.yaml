# yaml-language-server: $schema=.github/recount.schema.json
version: 1
title: The title of your paper
description: An interactive appendix. Your browser recomputes every number in it.
# authors:
#   - {name: Your name, affiliation: Your institution}

studies:
  - study: compare
    data:
      kind: simulated # with your own results: imported
      about: No model gave these answers.
    # One row for each answer, with its arm (a model, a prompt or a condition), its item and its score.
    # The logs of Inspect, lm-evaluation-harness and promptfoo work as they are.
    sources: {samples: data}

## To check what your paper prints, choose a number on the site, then "Copy as claim", and paste it under `claims:`.
claims:
