"""Option probabilities from one forward pass with transformers, with no server between.

Usage: forward_pass.py WEIGHTS < dialogues.json. A dialogue's last message is the begun reply. Prints, for each, the
softmax over the tokens of A to D alone, as Hu and Qu read it.
"""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

torch.set_num_threads(1)
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=torch.float32)
options = tokenizer.convert_tokens_to_ids(list("ABCD"))


def read(messages):
    text = tokenizer.apply_chat_template(messages[:-1], add_generation_prompt=True, tokenize=False)
    tokens = tokenizer(text + messages[-1]["content"], add_special_tokens=False, return_tensors="pt")
    with torch.no_grad():
        return model(**tokens).logits[0, -1, options].softmax(0).tolist()


print(json.dumps([read(messages) for messages in json.load(sys.stdin)]))
