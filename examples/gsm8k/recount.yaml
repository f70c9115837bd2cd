# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: Verifiers on GSM8K
description: A real two-by-two experiment, from the solutions that were published with the GSM8K questions.

studies:
  - study: experiment
    title: Model size and verification
    data:
      kind: imported
      about: >-
        From Cobbe and others, "Training Verifiers to Solve Math Word Problems" (arXiv 2110.14168), under the MIT
        licence. Each system gave one solution to each of 1,319 school maths questions.
    sources:
      solutions:
        url: https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/example_model_solutions.jsonl
        sha256: 4bc62db838f8418365d51c627bd66294cbdca9fb7f01519cb13f0dce8c51580b
    tables:
      # A line holds four systems' solutions, and each system's name holds both factors.
      trials:
        sql: |
          SELECT question, '6B' AS size, 'finetuning' AS method, "6b_finetuning.is_correct" AS correct, "6b_finetuning.solution" AS reply FROM solutions
          UNION ALL SELECT question, '6B', 'verification', "6b_verification.is_correct", "6b_verification.solution" FROM solutions
          UNION ALL SELECT question, '175B', 'finetuning', "175b_finetuning.is_correct", "175b_finetuning.solution" FROM solutions
          UNION ALL SELECT question, '175B', 'verification', "175b_verification.is_correct", "175b_verification.solution" FROM solutions
    design:
      question: Does checking many solutions with a verifier help as much as a larger model?
      item: question
      factors: [size, method]
      levels:
        size: [6B, 175B]
        method: {finetuning: Fine-tuning, verification: Verification}
      outcomes:
        correct: {value: correct, label: Accuracy}
      contrasts:
        - {factor: method, against: finetuning}
        - {factor: size, against: 6B}
      show: [reply]

# These were computed from the same file with pandas and SciPy. They are not figures from the paper.
claims:
  - where: This example
    measure: mean
    n: 1319
    each:
      - {by: {outcome: correct, size: 6B, method: finetuning}, value: 21.683%}
      - {by: {outcome: correct, size: 6B, method: verification}, value: 39.045%}
      - {by: {outcome: correct, size: 175B, method: finetuning}, value: 34.723%}
      - {by: {outcome: correct, size: 175B, method: verification}, value: 56.255%}
  - where: This example
    measure: difference
    by: {outcome: correct, contrast: method, method: verification, against: finetuning}
    each:
      - {by: {size: 6B}, value: +17.3616 pp, p: < 0.001}
      - {by: {size: 175B}, value: +21.5315 pp, p: < 0.001}
  - {id: larger-gain, where: This example, measure: interaction, value: +4.1698 pp, interval: [0.463, 7.877]}
