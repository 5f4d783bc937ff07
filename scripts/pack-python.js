// Writes what the Python package takes from a built clone: the product, and its options' types. pack-python.js FOLDER
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { COMMANDS } from '../dist/cli/commands.js';
import { flagsOf } from '../dist/cli/flags.js';
import { executorSchema, slurmSchema } from '../dist/commands/cluster/options.js';
import { flagOf } from '../dist/core/words.js';
import { USUAL_COLUMNS } from '../dist/data/table.js';
import { copyProduct } from './product.js';

const WRAPPED = ['sweep', 'analyze', 'intervene', 'compare', 'finetune', 'predict', 'explain', 'features', 'homology'];
/** The functions take these as their own arguments. */
const ARGUMENTS = ['texts', 'states'];
/** `persistence` returns only bars, so these would change nothing. */
const BESIDE_BARS = /^(against|order|norm|vectors|resolution|extent|diameters|simplices|cycles|out|force)$/;
const PLAIN_TYPES = { boolean: 'bool', integer: 'int', number: 'float', string: 'str | PathLike[str]' };

function typeOf({ type, anyOf, items, enum: choices, const: only }) {
  const literals = choices ?? (only === undefined ? [] : [only]);
  if (anyOf) return anyOf.map(typeOf).join(' | ');
  if (type !== 'boolean' && literals.length > 0)
    return `Literal[${literals.map((own) => JSON.stringify(own)).join(', ')}]`;
  return type === 'array' ? `Sequence[${typeOf(items)}]` : (PLAIN_TYPES[type] ?? 'object');
}

async function optionsClass({ name, load }) {
  const all = (await load()).default.schemas.filter((schema) => schema !== executorSchema && schema !== slurmSchema);
  // `persistence` is the form of `homology` that takes a cloud.
  const schemas = name === 'homology' ? all.filter(({ shape }) => 'file' in shape) : all;
  const options = flagsOf(schemas)
    .filter(({ option }) => !ARGUMENTS.includes(option) && !(name === 'homology' && BESIDE_BARS.test(option)))
    .map(({ option, help }) => {
      const own = schemas.flatMap(({ shape }) => shape[option] ?? []);
      const types = own.map((schema) => typeOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })));
      return [flagOf(option).slice(2).replaceAll('-', '_'), [...new Set(types)].join(' | '), help];
    })
    .concat([['quiet', 'bool', 'Print no progress or notes']]);
  const helps = options.map(([option, , help]) => `    ${option}: ${help}`);
  return [
    `class ${name[0].toUpperCase()}${name.slice(1)}Options(TypedDict, total=False):`,
    `    ${JSON.stringify(['Options:', ...helps].join('\n'))}\n`,
    ...options.map(([option, type]) => `    ${option}: ${type} | None`),
  ].join('\n');
}

const [folder] = process.argv.slice(2);
const header = `"""Generated from the commands' schemas."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict

ID_COLUMNS = ${JSON.stringify(USUAL_COLUMNS.id)}`;
const classes = await Promise.all(COMMANDS.filter(({ name }) => WRAPPED.includes(name)).map(optionsClass));
writeFileSync(join(folder, '_options.py'), `${[header, ...classes].join('\n\n\n')}\n`);
copyProduct(join(folder, '_product'));
