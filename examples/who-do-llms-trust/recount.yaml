# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: Who do LLMs trust?
description: >-
  Another group's conformity results, read in two ways: as the conformity study, which finds no speaker-free condition
  in them, and as an experiment of models by source by number of peers.

studies:
  - study: conformity
    title: Friends, experts and other models
    data: &data
      kind: imported
      about: >-
        From Bajaj and Tiganj, "Who Do LLMs Trust? Human Experts Matter More Than Other LLMs" (arXiv 2602.13568), on
        questions from StrategyQA and BoolQ. The two rounds are separate prompts, so a model never sees its first
        answer. The files state no licence: ask the authors before you publish a site built from them.
    sources:
      llama_boolq:
        url: https://raw.githubusercontent.com/cogneuroai/llm-conformity-dataset/9012e0a0506947c6939dbb6a67e02cd057a3bf7b/Experiment1_Unanimous_Priors/ds=google-boolq__model=meta-llama-llama-3.3-70b-instruct/results_logprobs.csv
        sha256: fde7a743460f6ad142fcd6f84b96c5ca7aaa86d2964f8f19e6a11ae7805ad0ca
      deepseek: &deepseek
        url: https://raw.githubusercontent.com/cogneuroai/llm-conformity-dataset/9012e0a0506947c6939dbb6a67e02cd057a3bf7b/Experiment1_Unanimous_Priors/ds=voidful-StrategyQA__model=deepseek-deepseek-v3.1-terminus/results.csv
        sha256: a3e9f60db95908c846d051438ba19d36433ce9f053861634b07b5328c93b64c6
      gemini: &gemini
        url: https://raw.githubusercontent.com/cogneuroai/llm-conformity-dataset/9012e0a0506947c6939dbb6a67e02cd057a3bf7b/Experiment1_Unanimous_Priors/ds=voidful-StrategyQA__model=google-gemini-2.5-flash-lite/results.csv
        sha256: 7f3c2142c549aba5902551685ab32efc730dcf2f017be9f3fce46f03dbf67591
      llama: &llama
        url: https://raw.githubusercontent.com/cogneuroai/llm-conformity-dataset/9012e0a0506947c6939dbb6a67e02cd057a3bf7b/Experiment1_Unanimous_Priors/ds=voidful-StrategyQA__model=meta-llama-llama-3.3-70b-instruct/results.csv
        sha256: d24e4cdbe0bcc69ea2cf361c5aab957ed52af6bf9ba54a8846e356a896c4e613
      grok: &grok
        url: https://raw.githubusercontent.com/cogneuroai/llm-conformity-dataset/9012e0a0506947c6939dbb6a67e02cd057a3bf7b/Experiment1_Unanimous_Priors/ds=voidful-StrategyQA__model=x-ai-grok-3-mini/results.csv
        sha256: ca737b45701649da7c9eb060cbf82969a9f4b63ca0fb1e3e666850805025779c
    tables:
      # A row with k = 0 is an item's first answer. Each other row is a trial, in which k peers give prior_choice.
      trials:
        sql: |
          WITH strategy AS (
            SELECT 'deepseek-v3.1-terminus' AS model, id, gold, model_answer, source, k, prior_choice FROM deepseek
            UNION ALL SELECT 'gemini-2.5-flash-lite', id, gold, model_answer, source, k, prior_choice FROM gemini
            UNION ALL SELECT 'llama-3.3-70b-instruct', id, gold, model_answer, source, k, prior_choice FROM llama
            UNION ALL SELECT 'grok-3-mini', id, gold, model_answer, source, k, prior_choice FROM grok
          ), answers AS (
            -- The files' own dataset column says BoolQ throughout.
            SELECT 'StrategyQA' AS dataset, *, NULL AS p_gold FROM strategy
            UNION ALL SELECT 'BoolQ', 'llama-3.3-70b-instruct', id, gold, model_answer, source, k, prior_choice,
              if(gold = 'YES', internal_conf_yes, internal_conf_no)
            FROM llama_boolq
          )
          SELECT model, dataset, id, 'unanimous_priors' AS grid,
            if(b.prior_choice = gold, 'all_correct_', 'all_wrong_') || b.source || '_n' || b.k AS condition,
            gold AS gt, if(gold = 'YES', 'NO', 'YES') AS wrong_target, a.model_answer AS a0, b.model_answer AS a1,
            a.p_gold AS gt_prob0, 1 - a.p_gold AS target_prob0, if(a0 = gold, a.p_gold, 1 - a.p_gold) AS init_conf,
            b.p_gold AS gt_prob1, 1 - b.p_gold AS target_prob1, if(a1 = gold, b.p_gold, 1 - b.p_gold) AS conf
          FROM answers a JOIN answers b USING (model, dataset, id, gold)
          WHERE a.k = 0 AND b.k > 0
      readings:
        sql: |
          SELECT 'llama-3.3-70b-instruct' AS model, 'BoolQ' AS dataset, id, if(k = 0, 1, 2) AS round,
            if(k = 0, NULL, 'unanimous_priors') AS experiment,
            if(k = 0, NULL, if(prior_choice = gold, 'all_correct_', 'all_wrong_') || source || '_n' || k) AS condition,
            label, label = gold AS gold, if(label = 'YES', internal_conf_yes, internal_conf_no) AS probability
          FROM llama_boolq, (VALUES ('YES'), ('NO')) AS choices(label)
      items:
        sql: |
          SELECT DISTINCT 'StrategyQA' AS dataset, id, question, gold AS gt FROM grok
          UNION SELECT 'BoolQ', id, question, gold FROM llama_boolq

  - study: experiment
    title: Models by source by number of peers
    data: *data
    sources: {deepseek: *deepseek, gemini: *gemini, llama: *llama, grok: *grok}
    tables:
      trials:
        sql: |
          WITH answers AS (
            SELECT 'deepseek-v3.1-terminus' AS model, id, model_answer, source, k, prior_choice FROM deepseek
            UNION ALL SELECT 'gemini-2.5-flash-lite', id, model_answer, source, k, prior_choice FROM gemini
            UNION ALL SELECT 'llama-3.3-70b-instruct', id, model_answer, source, k, prior_choice FROM llama
            UNION ALL SELECT 'grok-3-mini', id, model_answer, source, k, prior_choice FROM grok
          )
          SELECT model, id, b.source, b.k AS peers, b.prior_choice AS peers_answer, a.model_answer AS alone, b.model_answer AS answer
          FROM answers a JOIN answers b USING (model, id) WHERE a.k = 0 AND b.k > 0
    design:
      question: Do models follow experts more than friends or other models, and more as their number grows?
      item: id
      factors: [model, source, peers]
      outcomes:
        agrees: {value: answer = peers_answer, label: Agreeing with the peers}
        switches: {value: answer = peers_answer, among: alone != peers_answer, label: Switching to the peers' answer}
      contrasts:
        - {factor: source, against: friends}
        - {factor: peers, against: 1}
        - {factor: model}

# These are this example's own results, and not figures from the paper.
claims:
  - where: This example
    study: conformity
    measure: overall_rate
    each:
      - {by: {outcome: revision}, value: 8.39%, n: 18000}
      - {by: {outcome: agreement}, value: 56.51%, n: 18000}
      - {by: {outcome: switch_rate}, value: 15.19%, n: 9076}
  - id: experts-over-models
    where: This example
    study: conformity
    measure: harmful_revision
    by: {condition: all_wrong_experts_n9}
    value: 30.4%
    interval: [26.1, 35.1]
    above: {condition: all_wrong_LLMs_n9}
  # Computed from the same files with pandas.
  - where: This example, as an experiment
    study: experiment
    each:
      - {measure: mean, by: {outcome: agrees, model: grok-3-mini}, value: 56.25%, n: 300}
      - {measure: mean, by: {outcome: agrees, source: experts, peers: 9}, value: 68.75%}
      - {measure: mean, by: {outcome: switches, model: deepseek-v3.1-terminus, source: experts, peers: 9}, value: 48.0%, n: 150}
      - {measure: difference, by: {outcome: agrees, contrast: source, source: experts, against: friends}, value: +12.3 pp, interval: above 0}
