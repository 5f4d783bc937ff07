"""Times PyTorch on length-sorted batches: extract.py TEXTS.jsonl THREADS BATCH_SIZE [MODEL MAX_TOKENS]"""

import json
import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer

MODEL, LIMIT = (sys.argv[4], int(sys.argv[5])) if len(sys.argv) > 4 else ("google-bert/bert-base-uncased", 512)
path, threads, batch_size = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
torch.set_num_threads(threads)
with open(path, encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] for line in lines]
tokenizer = AutoTokenizer.from_pretrained(MODEL)
tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
model = AutoModel.from_pretrained(MODEL, dtype=torch.float32).eval()
model.config.use_cache = False

started = time.perf_counter()
texts.sort(key=lambda text: -len(tokenizer(text, truncation=True, max_length=LIMIT).input_ids))
states = []
with torch.inference_mode():
    for start in range(0, len(texts), batch_size):
        some = texts[start : start + batch_size]
        batch = tokenizer(some, padding=True, truncation=True, max_length=LIMIT, return_tensors="pt")
        hidden = model(**batch, output_hidden_states=True).hidden_states
        states.append(torch.stack([layer[:, 0] for layer in hidden]))
print(json.dumps({"seconds": time.perf_counter() - started, "version": torch.__version__}))
