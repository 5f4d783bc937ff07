"""Times PyTorch's training steps: train.py BATCH LENGTH STEPS DROPOUT THREADS, or train.py BATCHES.json DROPOUT THREADS"""

import json
import sys
import time

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification

dropout, threads = (json.loads(argument) for argument in sys.argv[-2:])
if sys.argv[1].endswith(".json"):
    with open(sys.argv[1], encoding="utf-8") as file:
        batches = [pad_sequence([torch.tensor(ids) for ids in batch], batch_first=True) for batch in json.load(file)]
else:
    batch, length, steps = (int(argument) for argument in sys.argv[1:4])
    batches = torch.randint(1000, 30000, (steps, batch, length))
torch.set_num_threads(threads)
model = AutoModelForSequenceClassification.from_pretrained(
    "google-bert/bert-base-uncased", hidden_dropout_prob=dropout, attention_probs_dropout_prob=dropout
).train()
# Fused AdamW is the default of Hugging Face's Trainer, and PyTorch's fastest.
optimiser = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)

seconds = []
for ids in batches:
    started = time.perf_counter()
    model(ids, attention_mask=ids > 0, labels=torch.arange(len(ids)) % 2).loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
    seconds.append(time.perf_counter() - started)
print(json.dumps({"seconds": seconds}))
