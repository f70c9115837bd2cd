# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: LLM-Rubric
description: Does asking a model for a user's overall satisfaction add anything to one narrower question about a dialogue?

studies:
  - study: ratings
    name: generated
    title: Generated dialogues
    data:
      kind: imported
      about: >-
        From Hashemi, Eisner, Rosset, Van Durme and Kedzie, "LLM-Rubric" (ACL 2024; MIT licence), rated by their human
        judges. The dialogues were generated; the ratings are real.
    sources:
      answers:
        url: https://raw.githubusercontent.com/microsoft/LLM-Rubric/70d56fc4e9a26e60642bc14b62b96d2d0a500edd/data/synth_data/gpt-3.5-turbo-16k_synth_evaluations_FIXED.tsv
        sha256: 022e4c4bd2b00c131966183964a9667eab0364cbfecf9401a6e3ce3709228e5b
      judges:
        url: https://raw.githubusercontent.com/microsoft/LLM-Rubric/70d56fc4e9a26e60642bc14b62b96d2d0a500edd/data/synth_data/human_judges_synth_all_FIXED_ANON.tsv
        sha256: c1ea64e1cbe4791a04935458ce25caf736f664e727b0e54979c673e35502bac1
    tables:
      model_scores:
        sql: |
          SELECT 'gpt-3.5-turbo-16k' AS model, text_id AS item, split_part(text_id, '_', 2) AS "group",
            max(sample_llm) FILTER (WHERE criterion = 'Q1') AS base,
            max(sample_llm) FILTER (WHERE criterion = 'Q0') AS focal
          FROM answers GROUP BY ALL
      human_ratings:
        source: judges
        columns: {participant: annotator_id, item: text_id, wave: round, base: Q1, focal: Q0}
    settings:
      scale: [1, 4]
      missing: [0] # "not applicable"
      repeats: first # a few judges rated a dialogue twice
      base_label: Q1
      focal_label: satisfaction

  - study: ratings
    name: real
    title: Real dialogues
    data:
      kind: imported
      about: From the same paper. Each dialogue has one judge, and the model's score is its expected answer.
    sources:
      answers:
        url: https://raw.githubusercontent.com/microsoft/LLM-Rubric/70d56fc4e9a26e60642bc14b62b96d2d0a500edd/data/real_data/gpt-3.5-turbo-16k_real_evaluations_FIXED.tsv
        sha256: 4e19ce59c872485cf000225047340b3136c3b83ca57f39ec5e17a5291c41ccf8
      judges:
        url: https://raw.githubusercontent.com/microsoft/LLM-Rubric/70d56fc4e9a26e60642bc14b62b96d2d0a500edd/data/real_data/human_judges_real_convs_FIXED_ANON.tsv
        sha256: eb67373ee383ac13c1b3ea0a5e3b366756821da12faeacbd8641789c8e8a1dd4
    tables:
      model_scores:
        sql: |
          WITH expected AS (
            SELECT text_id, criterion, answer1_prob + 2 * answer2_prob + 3 * answer3_prob + 4 * answer4_prob AS score
            FROM answers
          )
          SELECT 'gpt-3.5-turbo-16k' AS model, text_id AS item,
            max(score) FILTER (WHERE criterion = 'Q7') AS base,
            max(score) FILTER (WHERE criterion = 'Q0') AS focal
          FROM expected GROUP BY ALL
      human_ratings:
        source: judges
        columns: {participant: annotator_id, item: text_id, base: Q7, focal: Q0}
    settings:
      scale: [1, 4]
      missing: [0]
      base_label: Q7
      focal_label: satisfaction

claims:
  - id: published-error
    where: The authors' README
    study: real
    # The square of the RMSE that they print, 0.918676.
    measure: calibration_mse
    by: {question: focal, calibration: raw}
    value: 0.84397
    n: 223
  # The authors did not run this audit. These are its own results.
  - where: This example
    measure: gain
    by: {variant: main, rule: fixed}
    interval: spans 0
    each:
      - {id: gain-generated, study: generated, value: +0.4%, n: 654}
      - {id: gain-real, study: real, value: +2.5%, n: 223}
