"""Trains a LoRA adapter on a set from `recount training-data`, and saves the merged model.

With `--loss sft` the model learns each row's completion. With `--loss sat` it learns to answer `prompt` as the frozen
starting model answers `teacher_prompt`: Structure-Aware Training (Xu et al., arXiv:2601.05905).
"""

import argparse
import itertools
import json
import math
import random
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoTokenizer, get_linear_schedule_with_warmup


def mean_over_rows(token_losses, lengths):
    """Each row counts once, however long its answer is."""
    return torch.stack([row.mean() for row in token_losses.split(lengths)]).mean()


def sat_loss(teacher_logits, student_logits, lengths):
    """KL(teacher || student) over the whole vocabulary. The logits hold every row's answer tokens, end to end."""
    teacher, student = teacher_logits.detach().log_softmax(-1), student_logits.log_softmax(-1)
    return mean_over_rows(functional.kl_div(student, teacher, log_target=True, reduction="none").sum(-1), lengths)


def answer_logits(model, prompts, answers):
    """The logits that predict each answer token, when the model is forced along the answer."""
    rows = [torch.tensor(prompt + answer[:-1]) for prompt, answer in zip(prompts, answers, strict=True)]
    # Padding comes last, where causal attention hides it from every position that is read.
    tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(model.device)
    # What all rows start with, such as a system turn, is computed once.
    shared = min(int((tokens == tokens[0]).all(0).cumprod(0).sum()), min(map(len, prompts)) - 1)
    decoder, cache = model.get_decoder(), None
    if shared > 0:
        cache = decoder(tokens[:1, :shared], use_cache=True).cache
        cache.batch_repeat_interleave(len(rows))
    hidden = decoder(tokens[:, shared:], cache=cache).last_hidden_state
    spans = [hidden[at, len(prompts[at]) - 1 - shared : len(row) - shared] for at, row in enumerate(rows)]
    return model.get_output_embeddings()(torch.cat(spans)).float()


def encode(tokenizer, row):
    """The student's prompt, the teacher's, and the answer up to the token that ends the turn."""
    prompt, teacher_prompt = (
        tokenizer.apply_chat_template(row[key], add_generation_prompt=True, tokenize=False)
        for key in ("prompt", "teacher_prompt")
    )
    answer = row["completion"][0]["content"] + tokenizer.eos_token
    return tokenizer([prompt, teacher_prompt, answer], add_special_tokens=False).input_ids


def batch_loss(model, batch, loss):
    prompts, teacher_prompts, answers = zip(*batch, strict=True)
    lengths = [len(answer) for answer in answers]
    student = answer_logits(model, prompts, answers)
    if loss == "sft":
        targets = torch.tensor(list(itertools.chain(*answers)), device=student.device)
        return mean_over_rows(functional.cross_entropy(student, targets, reduction="none"), lengths)
    # Without its adapter the student is the checkpoint it started from, so the teacher needs no second copy.
    with torch.no_grad(), model.disable_adapter():
        teacher = answer_logits(model, teacher_prompts, answers)
    return sat_loss(teacher, student, lengths)


def shuffled_epochs(rows):
    while True:
        yield from random.sample(rows, len(rows))


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the starting checkpoint: a folder, or a name on Hugging Face")
    parser.add_argument("data", type=Path, help="a JSONL file from `recount training-data`")
    parser.add_argument("out", type=Path, help="a new folder for the trained model")
    parser.add_argument("--loss", choices=["sft", "sat"], required=True)
    parser.add_argument("--steps", type=positive, help="optimiser steps (default: one pass over the data)")
    parser.add_argument("--batch", type=positive, default=8)
    parser.add_argument("--rate", type=float, default=1e-4, help="the peak learning rate")
    parser.add_argument("--rank", type=positive, default=16)
    parser.add_argument("--seed", type=int, default=42)
    parser.add_argument("--bf16", action="store_true", help="compute in bfloat16, for hardware that has it")
    args = parser.parse_args()
    if (args.out / "config.json").exists():
        parser.error(f"{args.out} already holds a model. Name another folder, or remove it.")
    lines = args.data.read_text(encoding="utf-8").split("\n") if args.data.is_file() else []
    rows = [json.loads(line) for line in lines if line.strip()]
    if not rows:
        parser.error(f"{args.data} is missing or empty. Write it with `recount training-data`.")
    if args.loss == "sat" and all(row["prompt"] == row["teacher_prompt"] for row in rows):
        parser.error(f"{args.data} has no contexts, so the SAT loss would be zero. Use sat.jsonl.")

    random.seed(args.seed)
    torch.manual_seed(args.seed)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    dtype = torch.bfloat16 if args.bf16 else torch.float32
    attention = "eager" if device.type == "cpu" else None  # the fused kernel's backward pass is slow on a CPU
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=dtype, attn_implementation=attention)
    lora = LoraConfig(r=args.rank, lora_alpha=16, target_modules="all-linear")
    model = get_peft_model(model.to(device), lora)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    steps = args.steps or math.ceil(len(rows) / args.batch)
    optimiser = torch.optim.AdamW(weights, lr=args.rate, weight_decay=1e-4, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    stream = shuffled_epochs([encode(tokenizer, row) for row in rows])
    for step in range(1, steps + 1):
        with torch.autocast(device.type, torch.bfloat16, enabled=args.bf16):
            loss = batch_loss(model, list(itertools.islice(stream, args.batch)), args.loss)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"step {step}/{steps} on {device.type}: {args.loss} loss {loss.item():.4f}", flush=True)
    # Merging in bfloat16 would round much of a small update away.
    model.float().merge_and_unload().save_pretrained(args.out)
    tokenizer.save_pretrained(args.out)


if __name__ == "__main__":
    main()
