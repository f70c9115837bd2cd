# yaml-language-server: $schema=.github/recount.schema.json
version: 1
title: The title of your paper
description: An interactive appendix. Your browser recomputes every number in it.
# authors:
#   - {name: Your name, affiliation: Your institution}
abstract: >-
  Replace the simulated files in data/ with your own results, and the claims below with what your paper prints.
# citation: |
#   @article{key, title = {…}, author = {…}, year = {…}}

studies:
  - study: ratings
    data:
      kind: simulated # with your own results: imported
      about: No person or model gave these ratings.
    sources:
      model_scores: data/model_scores.csv
      human_ratings: data/human_ratings.csv
    # If your headers differ, name them. With a star, one pattern takes a wide file's column for each item.
    # tables:
    #   model_scores:
    #     columns: {model: LLM, item: Story, group: Topic, base: Credible, focal: Would share}
    #   human_ratings:
    #     columns: {participant: ResponseId, item: "*", base: "*_credible", focal: "*_share"}
    settings: {scale: [1, 7]}
    # Without this line, the page has all of the study's figures.
    figures: [calibration, reconstruction, models, gain]

## To ask models yourself, take one # and its space off the lines below, point `url` at a server with OpenAI's
## interface, and run `recount collect --plan`. The items in items/ are model-written examples.
#   - study: ratings
#     name: collected
#     sources: {items: items/items.csv}
#     collect:
#       models: [my-model]
#       base: {name: credibility, text: "How believable is this text?", anchors: {1: not at all, 7: completely}}
#       focal: {name: sharing, text: "How likely would you be to share it?", anchors: {1: very unlikely, 7: very likely}}
#     settings: {scale: [1, 7]}

# models:
#   my-model: {server: other, url: "http://127.0.0.1:8080/v1"}

# To write one, choose a number on the site and then "Copy as claim".
claims:
  - id: main-gain
    where: Table 1
    study: ratings
    measure: gain
    by: {model: model-h, variant: main, rule: fixed}
    value: 13.5%
    interval: [7.9, 20.6]
    n: 734
  - id: no-gain
    where: Section 4
    says: The second question adds nothing detectable for model-a.
    study: ratings
    measure: gain
    by: {model: model-a, variant: main, rule: fixed}
    interval: spans 0
