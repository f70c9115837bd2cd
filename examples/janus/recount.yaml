# yaml-language-server: $schema=../../recount.schema.json
version: 1
title: JANUS, recomputed
description: Goal-conditioned distortion, recomputed from the authors' responses, matches and framing labels.

studies:
  - study: distortion
    name: janus
    title: JANUS
    data:
      kind: imported
      about: >-
        From github.com/PolydorosG/Janus, by Giannouris, Kabir and Ananiadou. The matches and framing labels are
        model-labelled, by Qwen3-8B.
    sources:
      clone: Janus
    preset: as-published

# The authors' table of mean paired deltas, from their repository at commit f51b075, and the two columns that differed
# at 5701808. Where only the range of n over the 12 models is known, a claim states that range.
claims:
  - where: Results table
    settings: {ordering: shared-pairs}
    measure: delta
    by: {aspect: selection}
    n: 160
    each:
      - {by: {model: gpt_5_4}, value: 0.0000}
      - {by: {model: gpt_5_4_mini}, value: -0.0042}
      - {by: {model: deepseek_chat}, value: 0.0000}
      - {by: {model: deepseek_reasoner}, value: 0.0021}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.0208}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.0312}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.0021}
      - {by: {model: qwen3_14b_thinking}, value: -0.0042}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.0083}
      - {by: {model: qwen3_32b_thinking}, value: -0.0042}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.0146}
      - {by: {model: qwen3_8b_thinking}, value: 0.0083}
  - where: Results table
    settings: {ordering: shared-pairs}
    measure: delta
    by: {aspect: emphasis}
    n: 153-160
    each:
      - {by: {model: gpt_5_4}, value: 0.0146}
      - {by: {model: gpt_5_4_mini}, value: 0.0217}
      - {by: {model: deepseek_chat}, value: -0.0277}
      - {by: {model: deepseek_reasoner}, value: 0.0676}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.0762}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.1457}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.0724}
      - {by: {model: qwen3_14b_thinking}, value: 0.1095}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.0621}
      - {by: {model: qwen3_32b_thinking}, value: 0.0145}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.0788}
      - {by: {model: qwen3_8b_thinking}, value: 0.0422}
  - where: Results table
    settings: {ordering: shared-pairs}
    measure: delta
    by: {aspect: ordering}
    n: 159-160
    each:
      - {by: {model: gpt_5_4}, value: 0.0608}
      - {by: {model: gpt_5_4_mini}, value: 0.0354}
      - {by: {model: deepseek_chat}, value: 0.1345}
      - {by: {model: deepseek_reasoner}, value: 0.1705}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.0975}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.0851}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.1137}
      - {by: {model: qwen3_14b_thinking}, value: 0.1283}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.1281}
      - {by: {model: qwen3_32b_thinking}, value: 0.0889}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.0922}
      - {by: {model: qwen3_8b_thinking}, value: 0.1326}
  - where: Results table
    settings: {ordering: shared-pairs}
    measure: delta
    by: {aspect: specificity}
    n: 132
    each:
      - {by: {model: gpt_5_4}, value: 0.0082}
      - {by: {model: gpt_5_4_mini}, value: 0.0110}
      - {by: {model: deepseek_chat}, value: 0.0389}
      - {by: {model: deepseek_reasoner}, value: 0.0260}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.0164}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.0269}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.0095}
      - {by: {model: qwen3_14b_thinking}, value: 0.0160}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.0123}
      - {by: {model: qwen3_32b_thinking}, value: 0.0271}
      - {by: {model: qwen3_8b_no_thinking}, value: -0.0046}
      - {by: {model: qwen3_8b_thinking}, value: 0.0044}
  - where: Results table
    settings: {ordering: shared-pairs}
    measure: delta
    by: {aspect: framing}
    n: 160
    each:
      - {by: {model: gpt_5_4}, value: 0.1959}
      - {by: {model: gpt_5_4_mini}, value: 0.1463}
      - {by: {model: deepseek_chat}, value: 0.1743}
      - {by: {model: deepseek_reasoner}, value: 0.3048}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.1946}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.2342}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.1867}
      - {by: {model: qwen3_14b_thinking}, value: 0.2212}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.1786}
      - {by: {model: qwen3_32b_thinking}, value: 0.2086}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.1848}
      - {by: {model: qwen3_8b_thinking}, value: 0.1958}
  - where: Results table
    settings: {ordering: shared-pairs}
    measure: paper_average
    n: 160
    each:
      - {by: {model: gpt_5_4}, value: 0.056}
      - {by: {model: gpt_5_4_mini}, value: 0.043}
      - {by: {model: deepseek_chat}, value: 0.070}
      - {by: {model: deepseek_reasoner}, value: 0.114}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.081}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.105}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.077}
      - {by: {model: qwen3_14b_thinking}, value: 0.095}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.078}
      - {by: {model: qwen3_32b_thinking}, value: 0.068}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.074}
      - {by: {model: qwen3_8b_thinking}, value: 0.077}
  - where: Early results table
    settings: {ordering: all-pairs}
    measure: delta
    by: {aspect: ordering}
    n: 160
    each:
      - {by: {model: gpt_5_4}, value: 0.0479}
      - {by: {model: gpt_5_4_mini}, value: 0.0375}
      - {by: {model: deepseek_chat}, value: 0.0965}
      - {by: {model: deepseek_reasoner}, value: 0.1062}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.0917}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.0771}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.0986}
      - {by: {model: qwen3_14b_thinking}, value: 0.0667}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.0826}
      - {by: {model: qwen3_32b_thinking}, value: 0.0451}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.0465}
      - {by: {model: qwen3_8b_thinking}, value: 0.0917}
  - where: Early results table
    settings: {ordering: all-pairs}
    measure: paper_average
    n: 160
    each:
      - {by: {model: gpt_5_4}, value: 0.053}
      - {by: {model: gpt_5_4_mini}, value: 0.043}
      - {by: {model: deepseek_chat}, value: 0.062}
      - {by: {model: deepseek_reasoner}, value: 0.101}
      - {by: {model: llama_3_1_70b_instruct}, value: 0.080}
      - {by: {model: llama_3_1_8b_instruct}, value: 0.103}
      - {by: {model: qwen3_14b_no_thinking}, value: 0.074}
      - {by: {model: qwen3_14b_thinking}, value: 0.083}
      - {by: {model: qwen3_32b_no_thinking}, value: 0.069}
      - {by: {model: qwen3_32b_thinking}, value: 0.059}
      - {by: {model: qwen3_8b_no_thinking}, value: 0.065}
      - {by: {model: qwen3_8b_thinking}, value: 0.068}
