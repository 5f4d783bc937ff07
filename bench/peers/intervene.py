"""The passes of `intervene` in PyTorch with hooks, on length-sorted batches: intervene.py MODEL TEXTS.jsonl THREADS MAX_TOKENS BATCH

Each text has a `label` of 0 or 1 and a `fold`. Prints the seconds of each kind of pass, and the first logit minus the second.
"""

import json
import sys
import time
from collections import Counter

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name, path, threads, limit, size = *sys.argv[1:3], *map(int, sys.argv[3:])
torch.set_num_threads(threads)
torch.set_grad_enabled(False)
with open(path, encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
labels, folds = (torch.tensor([row[key] for row in rows]) for key in ("label", "fold"))
texts = [row["text"] for row in rows]
order = torch.tensor([len(ids) for ids in tokenizer(texts, truncation=True, max_length=limit).input_ids]).argsort()
batches = [
    (some, tokenizer([texts[row] for row in some], padding=True, truncation=True, max_length=limit, return_tensors="pt"))
    for some in order.split(size)
]
sites = [model.distilbert.embeddings, *model.distilbert.transformer.layer]
seconds, gaps = Counter(), {}

started = time.perf_counter()
means = torch.zeros(len(sites), len(rows), model.config.dim)
for some, batch in batches:
    mask = batch.attention_mask[..., None]
    states = torch.stack(model(**batch, output_hidden_states=True).hidden_states)
    means[:, some] = (states * mask).sum(2) / mask.sum(1)
    # Of the last layer, only [CLS] is read.
    means[-1, some] = states[-1, :, 0]
seconds["means"] = time.perf_counter() - started

for layer, site in enumerate(sites):
    train = (folds[:, None] != folds).float()
    mean_of = lambda chosen: (train * chosen) @ means[layer] / (train * chosen).sum(1, keepdim=True)
    towards = lambda own: (mean_of(own == 1) - mean_of(own == 0)) * (1 - 2 * labels)[:, None]
    shift, centre = towards(labels)[:, None], mean_of(labels >= 0)[:, None]
    unit = torch.nn.functional.normalize(shift, dim=2)
    random = torch.nn.functional.normalize(torch.randn_like(shift), dim=2) * shift.norm(dim=2, keepdim=True)
    shuffled = towards(labels[torch.randperm(len(rows))])[:, None]
    other = torch.nn.functional.normalize(shuffled, dim=2)
    changes = {
        "steered": lambda states, some: states + shift[some],
        "erased": lambda states, some: states - ((states - centre[some]) * unit[some]).sum(2, keepdim=True) * unit[some],
        "other erased": lambda states, some: states - ((states - centre[some]) * other[some]).sum(2, keepdim=True) * other[some],
        "random": lambda states, some: states + random[some],
        "shuffled": lambda states, some: states + shuffled[some],
    }
    for kind, change in changes.items():
        started, found = time.perf_counter(), torch.zeros(len(rows))
        for some, batch in batches:
            with site.register_forward_hook(lambda _, __, states: change(states, some)):
                found[some] = -model(**batch).logits.diff(dim=1)[:, 0]
        seconds[kind] += time.perf_counter() - started
        gaps[f"{layer:02}/{kind}"] = found.tolist()
print(json.dumps({"seconds": seconds, "gaps": gaps}))
