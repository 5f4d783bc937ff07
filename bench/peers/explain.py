"""Times PyTorch on masked copies of one text: explain.py MODEL TEXT EVALUATIONS THREADS BATCH_SIZE..."""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

folder, text, evaluations, threads, *batch_sizes = sys.argv[1:]
torch.set_num_threads(int(threads))
tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSequenceClassification.from_pretrained(folder).eval()
ids = tokenizer(text, return_tensors="pt").input_ids.repeat(int(evaluations), 1)
ids[:, 1:-1][torch.rand(ids[:, 1:-1].shape) < 0.5] = tokenizer.mask_token_id


def seconds_each(batch_size):
    model(ids[:batch_size])
    started = time.perf_counter()
    for batch in ids.split(batch_size):
        model(batch)
    return (time.perf_counter() - started) / len(ids)


with torch.inference_mode():
    print(json.dumps({size: seconds_each(int(size)) for size in batch_sizes}))
