"""The passes of steering along a ring in PyTorch with hooks, batched: steering.py MODEL TEXTS.jsonl THREADS ORDERS TESTED TURNS

Each text has a `span` and says if it is `steered`. A pass takes as long whatever its shift, so each is random. Prints the seconds.
"""

import json
import sys
import time

import torch
import transformers

BATCH = 128
name, path, threads, orders, tested, turns = *sys.argv[1:3], *map(int, sys.argv[3:])
torch.set_num_threads(threads)
torch.set_grad_enabled(False)
with open(path, encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
kind = transformers.AutoModelForMaskedLM if tokenizer.mask_token else transformers.AutoModelForCausalLM
model = kind.from_pretrained(name, dtype=torch.float32).eval()
# Only the answers' rows of the output matrix are needed.
head = model.get_output_embeddings()
head.weight = torch.nn.Parameter(head.weight[:12])
head.bias = None if head.bias is None else torch.nn.Parameter(head.bias[:12])
depth = model.config.num_hidden_layers
blocks = next(own for own in model.modules() if isinstance(own, torch.nn.ModuleList) and len(own) == depth)

steered = [row for row in rows if row["steered"]]
variants = 6 * steered + (orders + 1) * steered[:tested] + turns * rows[:1]
variants.sort(key=lambda row: len(tokenizer(row["text"]).input_ids))
started = time.perf_counter()
model(**tokenizer([row["text"] for row in rows], padding=True, return_tensors="pt"), output_hidden_states=True)
for first in range(0, len(variants), BATCH):
    some = variants[first : first + BATCH]
    batch = tokenizer([row["text"] for row in some], padding=True, return_tensors="pt")
    spans = [batch.char_to_token(at, row["text"].index(row["span"])) for at, row in enumerate(some)]

    def shift(_, inputs):
        states = inputs[0].clone()
        states[range(len(some)), spans] += torch.randn(len(some), states.shape[2])
        return (states, *inputs[1:])

    for block in blocks:
        with block.register_forward_pre_hook(shift):
            model(**batch)
print(time.perf_counter() - started)
