# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: A judge of stories, checked against people
description: With most of the human ratings hidden, does the corrected judge find what people would have said?

studies:
  - study: experiment
    title: Coherence in HANNA, from 20 human ratings for each writer
    data:
      kind: imported
      about: >-
        From Chhun, Suchanek and Clavel, "Do Language Models Enjoy Their Own Stories?" (TACL 2024; MIT licence). Eleven
        writers each wrote a story for 96 prompts. The judge is Beluga-13B. Three Mechanical Turk workers rated every
        story; this example hides their ratings for all but 20 stories of each writer, chosen at random.
    sources:
      hanna:
        url: https://raw.githubusercontent.com/dig-team/hanna-benchmark-asg/282f27536a5d05ad4ce14298abcd70c45668fed2/hanna_metric_scores_llm.csv
        sha256: d0ce43f9b5cc12894f8b7bf3f7b4da06d19cdbea2c989dd3f173f2240dfee26d
    # The file has a row for each writer. Each cell lists 96 scores, one for each prompt.
    tables:
      trials:
        sql: |
          WITH stories AS (
            SELECT "Model" AS writer, generate_subscripts("Coherence"::DOUBLE[], 1) AS prompt,
              unnest("Beluga-13B CH 1"::DOUBLE[]) AS judge, unnest("Coherence"::DOUBLE[]) AS people
            FROM hanna
          )
          SELECT *, CASE WHEN row_number() OVER (PARTITION BY writer ORDER BY md5(writer || prompt)) <= 20 THEN people END AS label
          FROM stories
    design:
      question: How coherent are each writer's stories, and does the judge favour some writers?
      item: prompt
      factors: [writer]
      outcomes:
        coherence: {value: judge, truth: label, range: [1, 5], label: Coherence}
        # What the correction tries to recover. A real study would not have it.
        people: {value: people, range: [1, 5], label: Coherence by all the human ratings}
      contrasts:
        - {factor: writer, against: Human}

# HANNA's authors did not run this check. These are its own results: the judge is a point too low, and the correction mends that.
claims:
  - {where: This example, measure: mean, by: {outcome: people}, value: 3.15}
  - {where: This example, measure: judge_mean, by: {outcome: coherence}, value: 2.07}
  - {where: This example, measure: corrected_mean, by: {outcome: coherence}, value: 3.12}
  - {where: This example, measure: mean_error, by: {outcome: coherence}, value: -1.02, n: 220}
  - {where: This example, measure: correlation, by: {outcome: coherence}, value: "0.50", n: 220}
