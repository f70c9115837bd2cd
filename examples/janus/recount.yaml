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
