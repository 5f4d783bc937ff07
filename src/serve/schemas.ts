/** The bodies of requests and answers. The OpenAPI document is made from these. */
import * as z from 'zod';
import { PLAYER_KINDS } from '../explain/explanation.js';
import type { Verdict } from '../explain/verdict.js';

export const MAX_BODY_BYTES = 100_000;

export const requestSchema = z.object({
  text: z.string(),
  text_pair: z
    .string()
    .nullish()
    .describe('The second text of a pair. Offsets count on through a blank line between the two'),
  ticket: z.string().max(100).optional().describe('A name of your choice, by which /queue/{ticket} finds this request'),
});

const player = z.object({
  text: z.string().describe('The word, the sentence or the name of the feature'),
  start: z.int().nullable().describe('In UTF-16 units; null for a feature'),
  end: z.int().nullable(),
  shap: z.number(),
  standardError: z.number(),
  unseen: z.boolean().describe('Cut off by the token limit'),
  unknown: z.enum(['whole', 'part']).optional().describe('The model cannot spell it, and read an unknown token'),
  lacking: z.literal(true).optional().describe('A feature that the text does not have'),
  coordinate: z.number().optional().describe("A feature's value"),
});

export const verdictSchema = z.object({
  predictions: z.array(
    z.object({
      model: z.string(),
      label: z.string(),
      probabilities: z.record(z.string(), z.number()),
      share: z.number().optional().describe("How much of a language model's probability its answers hold"),
      truncated: z.boolean(),
      testAccuracy: z
        .object({
          value: z.number(),
          interval: z.tuple([z.number(), z.number()]),
          texts: z.int(),
          beatsChance: z.boolean().nullable(),
        })
        .nullable()
        .describe("On the test texts of the model's own training, with its 95% interval"),
    }),
  ),
  features: z.record(z.string(), z.number()),
  attributions: z.array(
    z.object({
      model: z.string(),
      by: z.enum(PLAYER_KINDS),
      leavesOut: z.literal(true).optional().describe('Absent players are left out, and not masked'),
      target: z.string(),
      baseValue: z.number(),
      value: z.number().describe("The target's log odds: the base value plus all the players' values"),
      players: z.array(player),
    }),
  ),
  explanation: z.string(),
  caution: z.string(),
}) satisfies z.ZodType<Verdict>;

export const healthSchema = z.object({ status: z.literal('ok'), requests: z.int().describe('At work or waiting') });

export const placeSchema = z.object({
  ahead: z.int().nullable().describe('0 if it is at work; null if it is not held'),
});

export function failure(meaning: string): z.ZodObject<{ error: z.ZodString }> {
  return z.object({ error: z.string() }).describe(meaning);
}
