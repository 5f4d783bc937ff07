"""Tabulates the games of 12 random tokens on tiny random BERTs: tiny_bert_games.py WEIGHT_SCALE..."""

import json
import sys

import torch
from transformers import BertConfig, BertForSequenceClassification

PLAYERS, MODELS = 12, 4
CLS, SEP, MASK, FIRST_WORD, VOCABULARY = 1, 2, 3, 4, 100
present = (torch.arange(2**PLAYERS)[:, None] >> torch.arange(PLAYERS)) & 1 == 1


def table(scale, seed):
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=VOCABULARY,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=64,
        initializer_range=scale,
    )
    model = BertForSequenceClassification(config).eval()
    words = torch.where(present, torch.randint(FIRST_WORD, VOCABULARY, (PLAYERS,)), MASK)
    ids = torch.cat([torch.full((len(words), 1), CLS), words, torch.full((len(words), 1), SEP)], 1)
    with torch.inference_mode():
        logits = model(ids).logits
    return (logits[:, 0] - logits[:, 1]).tolist()


print(json.dumps([[table(float(scale), seed) for seed in range(MODELS)] for scale in sys.argv[1:]]))
