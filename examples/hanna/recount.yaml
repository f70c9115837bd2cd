# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: HANNA
description: Does asking a model how engaging a story is add anything to asking how coherent it is?

studies:
  - study: ratings
    title: Coherence and engagement in HANNA
    data:
      kind: imported
      about: >-
        From Chhun, Suchanek and Clavel, "Do Language Models Enjoy Their Own Stories?" (TACL 2024; MIT licence), rated
        by Mechanical Turk workers. The file has no worker ids, so each rating counts as its own participant, and the
        intervals ignore that one worker rated many stories.
    sources:
      hanna:
        url: https://raw.githubusercontent.com/dig-team/hanna-benchmark-asg/282f27536a5d05ad4ce14298abcd70c45668fed2/hanna_metric_scores_llm.csv
        sha256: d0ce43f9b5cc12894f8b7bf3f7b4da06d19cdbea2c989dd3f173f2240dfee26d
    # The file has a row per story writer and a column per rater and question. Each cell lists 96 scores, one per prompt.
    tables:
      model_scores:
        sql: |
          WITH cells AS (
            UNPIVOT (SELECT rowid AS writer, COLUMNS('^\S+ (CH|EG) \d$') FROM hanna)
            ON COLUMNS(* EXCLUDE (writer)) INTO NAME heading VALUE cell
          ), scores AS (
            SELECT writer, string_split(heading, ' ') AS parts,
              unnest(cell::DOUBLE[]) AS score, generate_subscripts(cell::DOUBLE[], 1) - 1 AS prompt
            FROM cells
          )
          SELECT parts[1] AS model,
            (['rating only', 'explained', 'with guidelines', 'with human story'])[parts[3]::INT] AS format,
            96 * writer + prompt AS item, prompt AS "group",
            -- A failed answer was averaged in as -1, so a score under 1 becomes a blank, which is counted.
            max(score) FILTER (WHERE parts[2] = 'CH' AND score >= 1) AS base,
            max(score) FILTER (WHERE parts[2] = 'EG' AND score >= 1) AS focal
          FROM scores GROUP BY ALL
      human_ratings:
        sql: |
          WITH cells AS (
            UNPIVOT (SELECT rowid AS writer, COLUMNS('^Human \d (CH|EG)$') FROM hanna)
            ON COLUMNS(* EXCLUDE (writer)) INTO NAME heading VALUE cell
          ), scores AS (
            SELECT string_split(heading, ' ') AS parts,
              unnest(cell::DOUBLE[]) AS score, 96 * writer + generate_subscripts(cell::DOUBLE[], 1) - 1 AS item
            FROM cells
          )
          SELECT item || '-' || parts[2] AS participant, item,
            max(score) FILTER (WHERE parts[3] = 'CH') AS base,
            max(score) FILTER (WHERE parts[3] = 'EG') AS focal
          FROM scores GROUP BY ALL
    settings:
      scale: [1, 5]
      reference: rating only
      base_label: coherence
      focal_label: engagement

# HANNA's authors did not run this audit. These are its own results. A separate NumPy implementation gives the same values.
claims:
  - where: This example
    measure: reconstruction_r2
    by: {predictor: selected}
    each:
      - {by: {model: ChatGPT}, value: 84.9%, interval: [81.8, 87.4], n: 1056}
      - {by: {model: Llama-13B}, value: 6.8%, interval: [3.2, 11.2], n: 1045}
  - where: This example
    measure: gain
    by: {variant: main, rule: fixed}
    each:
      - {by: {model: Beluga-13B}, value: +0.39%, interval: [+0.03, +1.16], n: 3168}
      - {by: {model: ChatGPT}, value: +0.60%, interval: above 0, n: 3168}
      - {by: {model: Llama-13B}, value: -0.05%, interval: spans 0, n: 3135}
      - {by: {model: Mistral-7B}, value: +1.15%, interval: above 0, n: 3018}
      - {by: {model: OrcaPlatypus}, value: +0.52%, interval: above 0, n: 3147}
