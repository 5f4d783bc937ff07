"""Takes states from any PyTorch transformer, for a model that Bettiscope cannot load itself."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, cast

import numpy as np

from ._process import UserError
from ._results import Array

Pooling = Literal["mean", "cls", "last", "span"]
MOST_TOKENS = 512


def span_tokens(row: int, text: str, span: str, offsets: Sequence[tuple[int, int]]) -> list[int]:
    places = [found.span() for found in re.finditer(rf"(?<!\w){re.escape(span)}(?!\w)", text)]
    if len(places) != 1:
        raise UserError(f"texts[{row}] has {span!r} as whole words {len(places)} times. Give a span that it has once.")
    [(start, end)] = places
    if max((last for _, last in offsets), default=0) < end:
        raise UserError(f"The span {span!r} of texts[{row}] lies past the token limit. Raise max_tokens.")
    return [token for token, (first, last) in enumerate(offsets) if first < end and last > start]


def capture(
    model: Any,
    tokenizer: Any,
    texts: Iterable[str],
    pooling: Pooling | None = None,
    *,
    spans: Iterable[str] | None = None,
    max_tokens: int | None = None,
    batch_size: int = 16,
) -> Array:
    """Gives each text's state in each layer, as float32 [layers, texts, width], where layer 0 is the embeddings.

    `pooling` takes the mean of the tokens (the default), the first or the last. With `spans`, it takes the mean over that piece of
    each text. The model runs on its own device, without dropout. Of an encoder-decoder, only the encoder runs.
    """
    import torch

    if not isinstance(model, torch.nn.Module) or not hasattr(tokenizer, "model_max_length"):
        raise UserError("capture takes a loaded model and then its tokenizer. Get them from from_pretrained.")
    model = cast(Any, model)
    if isinstance(texts, str) or hasattr(texts, "columns") or hasattr(texts, "column_names"):
        raise UserError('capture takes a list or column of texts, such as frame["text"].')
    pooling = pooling or ("mean" if spans is None else "span")
    if pooling not in ("mean", "cls", "last", "span") or (pooling == "span") != (spans is not None):
        raise UserError('Give either spans, or the pooling "mean", "cls" or "last".')
    texts, spans = list(texts), None if spans is None else [str(span) for span in spans]
    empty = [row for row, text in enumerate(texts) if not isinstance(text, str) or not text.strip()]
    if empty or not texts:
        raise UserError(f"texts[{empty[0]}] is empty. Drop its row." if empty else "There are no texts. Give some.")
    if spans is not None and len(spans) != len(texts):
        raise UserError(f"There are {len(spans)} spans for {len(texts)} texts. Give one for each.")

    limit = max_tokens or min(MOST_TOKENS, tokenizer.model_max_length)
    encoded = tokenizer(texts, truncation=True, max_length=limit, return_offsets_mapping=spans is not None)
    ids = encoded["input_ids"]
    if spans is None:
        chosen = [{"mean": list(range(len(own))), "cls": [0], "last": [len(own) - 1]}[pooling] for own in ids]
    else:
        chosen = [span_tokens(row, texts[row], spans[row], own) for row, own in enumerate(encoded["offset_mapping"])]

    network = model.get_encoder() if getattr(model.config, "is_encoder_decoder", False) else model.base_model
    if pooling in ("mean", "span") and any(getattr(module, "is_causal", False) for module in network.modules()):
        # A decoder's first token has a huge state of its own, so the product leaves it out of any mean.
        chosen = [[token for token in own if token > 0] or own for own in chosen]
    training = [module for module in network.modules() if module.training]
    order = sorted(range(len(texts)), key=lambda row: -len(ids[row]))
    states = np.empty(0, dtype=np.float32)
    network.eval()
    try:
        for first in range(0, len(order), batch_size):
            rows = order[first : first + batch_size]
            # Padding always goes on the right, where it moves no position, whichever side the tokenizer prefers.
            batch = torch.full((len(rows), len(ids[rows[0]])), tokenizer.pad_token_id or 0)
            mask, shares = torch.zeros_like(batch), torch.zeros(*batch.shape, 1)
            for place, row in enumerate(rows):
                batch[place, : len(ids[row])] = torch.tensor(ids[row])
                mask[place, : len(ids[row])] = 1
                shares[place, chosen[row]] = 1 / len(chosen[row])
            with torch.inference_mode():
                inputs = {"input_ids": batch.to(model.device), "attention_mask": mask.to(model.device)}
                layers = network(**inputs, output_hidden_states=True).hidden_states
                pooled = torch.stack([(own.float() * shares.to(own.device)).sum(1).cpu() for own in layers]).numpy()
            if first == 0:
                states = np.empty((len(layers), len(texts), pooled.shape[2]), dtype=np.float32)
            states[:, rows] = pooled
    finally:
        for module in training:
            module.training = True
    return states
