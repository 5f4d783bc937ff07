"""Takes states from any PyTorch transformer, for a model that Bettiscope cannot load itself."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, cast

import numpy as np

from ._process import UserError, find_spans
from ._results import Array

Pooling = Literal["mean", "cls", "last", "span"]
Offsets = Sequence[tuple[int, int]]
MOST_TOKENS = 512


def span_tokens(row: int, text: str, place: tuple[int, int], offsets: Offsets, limit: int) -> list[int]:
    start, end = place
    tokens = [token for token, (first, last) in enumerate(offsets) if first < end and last > start]
    unread = text[start : offsets[tokens[0]][0]] + text[offsets[tokens[-1]][1] : end] if tokens else ""
    if not tokens or (len(offsets) == limit and unread.strip()):
        fault = "is cut off, or the tokenizer drops it. Raise max_tokens, or choose another"
        raise UserError(f"texts[{row}]: the span {text[start:end]!r} {fault}.")
    return tokens


def is_decoder(network: Any, token: int) -> bool:
    """Not every decoder says so, but in all of them the first token's state is blind to the second token."""
    import torch

    if any(getattr(module, "is_causal", False) for module in network.modules()):
        return True
    pairs = torch.tensor([[[token, token]], [[token, abs(token - 1)]]], device=network.device)
    return torch.equal(*(layers_of(network, ids, torch.ones_like(ids))[-1][0, 0] for ids in pairs))


def layers_of(network: Any, ids: Any, mask: Any) -> Any:
    return network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states


def for_decoder(chosen: list[list[int]], pooling: Pooling) -> list[list[int]]:
    """A decoder's first token has a huge state of its own, so the product leaves it out of any mean."""
    if pooling == "cls":
        raise UserError('A decoder has no [CLS], and its first token sees no other. Use the pooling "last" or "mean".')
    opening = [row for row, own in enumerate(chosen) if own == [0]]
    if pooling == "span" and 0 < len(opening) < len(chosen):
        raise UserError(
            f"texts[{opening[0]}]: the span is the very first token. A decoder's state there is huge whatever the "
            "token, and would stand apart from the other spans. Put a word before it."
        )
    return [[token for token in own if token > 0] or own for own in chosen]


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
    each text. A decoder's mean leaves out its first token. The model runs on its own device, without dropout. Of an encoder-decoder, only the encoder runs.
    """
    import torch

    if not isinstance(model, torch.nn.Module) or not hasattr(tokenizer, "model_max_length"):
        raise UserError("capture takes a loaded model and then its tokenizer. Get them from from_pretrained.")
    model = cast(Any, model)
    if isinstance(texts, str) or hasattr(texts, "columns") or hasattr(texts, "column_names"):
        raise UserError('capture takes a list or column of texts, such as frame["text"].')
    if isinstance(spans, str):
        raise UserError(f"spans takes one for each text, and no column's name. Give frame[{spans!r}].")
    pooling = pooling or ("mean" if spans is None else "span")
    if pooling not in ("mean", "cls", "last", "span") or (pooling == "span") != (spans is not None):
        raise UserError('Give either spans, or the pooling "mean", "cls" or "last".')
    texts, spans = list(texts), None if spans is None else [str(span) for span in spans]
    empty = [row for row, text in enumerate(texts) if not isinstance(text, str) or not text.strip()]
    if empty or not texts:
        raise UserError(f"texts[{empty[0]}] is empty. Drop its row." if empty else "There are no texts. Give some.")
    if spans is not None and len(spans) != len(texts):
        raise UserError(f"There are {len(spans)} spans for {len(texts)} texts. Give one for each.")
    if batch_size < 1:
        raise UserError("batch_size must be at least 1.")

    limit = max_tokens or min(MOST_TOKENS, tokenizer.model_max_length)
    encoded = tokenizer(texts, truncation=True, max_length=limit, return_offsets_mapping=spans is not None)
    ids = encoded["input_ids"]
    if spans is None:
        chosen = [{"mean": list(range(len(own))), "cls": [0], "last": [len(own) - 1]}[pooling] for own in ids]
    else:
        places, offsets = find_spans(texts, spans), encoded["offset_mapping"]
        chosen = [span_tokens(row, text, places[row], offsets[row], limit) for row, text in enumerate(texts)]

    network = model.get_encoder() if getattr(model.config, "is_encoder_decoder", False) else model.base_model
    training = [module for module in network.modules() if module.training]
    order = sorted(range(len(texts)), key=lambda row: -len(ids[row]))
    states = np.empty(0, dtype=np.float32)
    network.eval()
    try:
        with torch.inference_mode():
            chosen = for_decoder(chosen, pooling) if is_decoder(network, ids[0][-1]) else chosen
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
                layers = layers_of(network, batch.to(model.device), mask.to(model.device))
                pooled = torch.stack([(own.float() * shares.to(own.device)).sum(1).cpu() for own in layers]).numpy()
            if first == 0:
                states = np.empty((len(layers), len(texts), pooled.shape[2]), dtype=np.float32)
            states[:, rows] = pooled
    finally:
        for module in training:
            module.training = True
    return states
