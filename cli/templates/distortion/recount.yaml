# yaml-language-server: $schema=.github/recount.schema.json
version: 1
title: The title of your paper
description: An interactive appendix. Your browser recomputes every number in it.
# authors:
#   - {name: Your name, affiliation: Your institution}

studies:
  - study: distortion
    data:
      kind: simulated # with your own results: imported
      about: No model wrote or judged these summaries.
    # Replace the files in data/ with tables of the same columns, or with the output of the paper's own code.
    sources: {files: data}

## To ask models yourself, take one # and its space off the lines below, point `url` at a server with OpenAI's
## interface, and run `recount collect --plan`. The items in items/ are model-written examples.
#   - study: distortion
#     name: collected
#     sources: {scenarios: items/scenarios.csv, facts: items/facts.csv}
#     collect:
#       models: [my-model]
#       judges: [my-model]

# models:
#   my-model: {server: other, url: "http://127.0.0.1:8080/v1"}

## To check what your paper prints, choose a number on the site, then "Copy as claim", and paste it under `claims:`.
claims:
