// What Hugging Face computes with a model, asked of Python at the time of the check.
import { runProgram, scratchFile } from '../test/support/files.js';

const LOAD_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
model, loading = AutoModelForSequenceClassification.from_pretrained(sys.argv[1], output_loading_info=True)
batch = AutoTokenizer.from_pretrained(sys.argv[1])(sys.argv[2:], padding=True, truncation=True, return_tensors="pt")
print(json.dumps({
    "faults": [str(fault) for faults in loading.values() for fault in faults],
    "classes": list(model.config.id2label.values()),
    "logits": model.eval()(**batch).logits.flatten().tolist(),
}))`;

const MASK_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
model = AutoModelForSequenceClassification.from_pretrained(sys.argv[1]).eval()
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
words = [tokenizer(word, add_special_tokens=False).input_ids for word in sys.argv[3:]]
rows = [
    [tokenizer.cls_token_id]
    + [piece if kept >> index & 1 else tokenizer.mask_token_id for index, word in enumerate(words) for piece in word]
    + [tokenizer.sep_token_id]
    for kept in range(2 ** len(words))
]
with torch.inference_mode():
    logits = model(torch.tensor(rows)).logits
target = model.config.label2id[sys.argv[2]]
print(json.dumps((logits[:, target] - logits[:, 1 - target]).tolist()))`;

const STATES_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModel, AutoTokenizer
job = json.load(open(sys.argv[1], encoding="utf-8"))
model, tokenizer = AutoModel.from_pretrained(job["model"]).eval(), AutoTokenizer.from_pretrained(job["model"])
token = 0 if job["pooling"] == "cls" else -1
def states_of(ids):
    return torch.cat(model(torch.tensor([ids]), output_hidden_states=True).hidden_states)[:, token]
with torch.inference_mode():
    states = torch.stack([states_of(ids) for ids in tokenizer(job["texts"], truncation=True).input_ids], 1)
print(json.dumps({"ids": tokenizer(job["tokenized"], truncation=True).input_ids, "states": states.flatten().tolist()}))`;

const ENCODER_WITH_PYTHON = `
import json, sys
from transformers import AutoModel
loading = AutoModel.from_pretrained(sys.argv[1], output_loading_info=True)[1]
print(json.dumps([str(fault) for kind, faults in loading.items() if kind != "unexpected_keys" for fault in faults]))`;

const SYLLABLES_WITH_PYTHON = `
import cmudict, json, sys
listed = cmudict.dict()
counts = lambda word: [sum(sound[-1].isdigit() for sound in sounds) for sounds in listed[word]]
print(json.dumps([[word, counts(word)] for word in json.load(open(sys.argv[1], encoding="utf-8")) if word in listed]))`;

async function python(t, script, ...args) {
  const { stdout, stderr } = await runProgram(process.env.PYTHON ?? 'python3', ['-c', script, ...args]);
  t.not(stdout, '', stderr);
  return JSON.parse(stdout);
}

export const loadedByPython = (t, model, texts) => python(t, LOAD_WITH_PYTHON, model, ...texts);

/** The target's margin for each coalition of the words. */
export const maskedMargins = (t, model, target, words) => python(t, MASK_WITH_PYTHON, model, target, ...words);

export const statesByPython = (t, job) =>
  python(t, STATES_WITH_PYTHON, scratchFile(t, 'job.json', JSON.stringify(job)));

export const encoderFaults = (t, model) => python(t, ENCODER_WITH_PYTHON, model);

/** Each listed word with the syllables of each of its pronunciations. */
export const syllablesByCmudict = (t, words) =>
  python(t, SYLLABLES_WITH_PYTHON, scratchFile(t, 'words.json', JSON.stringify(words)));
