"""Needs no weights and no network: python -m unittest"""

import unittest

import torch
from peft import LoraConfig, get_peft_model
from transformers import LlamaConfig, LlamaForCausalLM

from train import answer_logits, batch_loss, sat_loss

# Each row is the student's prompt, the teacher's and the answer. They share a start and differ in length.
BATCH = [([1, 2, 9, 9, 3], [1, 2, 3], [4, 5, 6]), ([1, 2, 8, 7], [1, 2, 7], [5])]


def logits(*distributions):
    return torch.tensor(distributions).log()


def tiny_model():
    torch.manual_seed(0)
    sizes = {"vocab_size": 10, "hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    return LlamaForCausalLM(LlamaConfig(**sizes, num_hidden_layers=2, initializer_range=0.5))


def plain_logits(model, prompts, answers):
    """One row at a time, with no padding and no shared start."""
    rows = zip(prompts, answers, strict=True)
    return torch.cat([model(torch.tensor([p + a])).logits[0, len(p) - 1 : -1] for p, a in rows])


class LossTest(unittest.TestCase):
    def test_it_is_the_forward_kl(self):
        # 0.9 ln(0.9 / 0.6) + 0.1 ln(0.1 / 0.4) = 0.364919 - 0.138629. The reverse KL is 0.311239.
        loss = sat_loss(logits([0.9, 0.1]), logits([0.6, 0.4]) + 3, [1])
        self.assertAlmostEqual(loss.item(), 0.226289, places=5)

    def test_it_averages_over_tokens_then_rows(self):
        # The first row has 0.226289 and 0. The second has 0.5 ln 2 + 0.5 ln(2 / 3) = 0.143841.
        teacher, student = logits([0.9, 0.1], [0.3, 0.7], [0.5, 0.5]), logits([0.6, 0.4], [0.3, 0.7], [0.25, 0.75])
        self.assertAlmostEqual(sat_loss(teacher, student, [2, 1]).item(), (0.226289 / 2 + 0.143841) / 2, places=5)

    def test_batching_changes_neither_logits_nor_gradients(self):
        model, (prompts, _, answers) = tiny_model(), zip(*BATCH, strict=True)
        batched, plain = answer_logits(model, prompts, answers), plain_logits(model, prompts, answers)
        torch.testing.assert_close(batched, plain)
        gradients = [torch.autograd.grad(one.sum(), list(model.parameters())) for one in (batched, plain)]
        torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)

    def test_the_teacher_is_the_starting_model_and_sees_no_context(self):
        prompts, teacher_prompts, answers = zip(*BATCH, strict=True)
        teacher = plain_logits(tiny_model(), teacher_prompts, answers)
        student = get_peft_model(tiny_model(), LoraConfig(target_modules="all-linear", init_lora_weights=False))
        expected = sat_loss(teacher, plain_logits(student, prompts, answers), [3, 1])
        torch.testing.assert_close(batch_loss(student, BATCH, "sat"), expected)
