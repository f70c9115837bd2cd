# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: Structure-Aware Training

# One server answers for each checkpoint in turn. Change a revision whenever you retrain, or stored replies are reused.
models:
  untrained: &checkpoint {server: llama.cpp, revision: smollm2-135m-q8_0, concurrency: 1}
  answer-aug: *checkpoint
  knowledge-aug: *checkpoint
  answer-aug-longer: *checkpoint
  sat: *checkpoint

studies:
  - study: belief
    name: belief-sat
    title: Training beliefs to hold
    data:
      kind: recorded
      about: >-
        The checkpoints are SmolLM2-135M-Instruct and four LoRA fine-tunes of it. The trained facts are invented, all
        texts are model-written, and a rule extracts the answers. The fine-tunes overfit: they reply to Yes or No
        questions with trained answers.
    sources:
      facts: belief-sat/facts.csv
      neighbours: belief-sat/neighbours.csv
      training_texts: belief-sat/training_texts.csv
      contexts: belief-sat/contexts.csv
    collect:
      models: [untrained, answer-aug, knowledge-aug, answer-aug-longer, sat]
      training: {model: untrained, samples: 3, rows: {answer: 12, knowledge: 12, neighbour: 4, general: 8}}
      invariance: {contexts: 1}
      samples: {target: 3, neighbour: 2, stress: 2}
      max_tokens: {target: 20, neighbour: 2, stress: 16}
      conditions: [asch_conflict_cfg6, asch_misleading, source_misleading_high, source_conflict]
      sweep: {conditions: []}
      cot: []
      reflection: []
    figures: [checkpoints, checkpoint_gains, context_kl, context_kl_gains, answer_change, ability]
    settings:
      baseline: answer-aug-longer
