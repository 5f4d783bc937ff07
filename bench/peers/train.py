"""Times PyTorch's training steps: train.py BATCH LENGTH STEPS DROPOUT THREADS"""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification

batch, length, steps, dropout, threads = (json.loads(argument) for argument in sys.argv[1:])
torch.set_num_threads(threads)
model = AutoModelForSequenceClassification.from_pretrained(
    "google-bert/bert-base-uncased", hidden_dropout_prob=dropout, attention_probs_dropout_prob=dropout
).train()
# Fused AdamW is the default of Hugging Face's Trainer, and PyTorch's fastest.
optimiser = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)

seconds = []
for _ in range(steps):
    ids = torch.randint(1000, 30000, (batch, length))
    started = time.perf_counter()
    model(ids, attention_mask=torch.ones_like(ids), labels=torch.arange(batch) % 2).loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
    seconds.append(time.perf_counter() - started)
print(json.dumps({"seconds": seconds}))
