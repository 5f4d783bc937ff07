/** The server's HTTP routes. */

import swagger from '@fastify/swagger';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import {
  jsonSchemaTransform,
  serializerCompiler,
  validatorCompiler,
  type ZodTypeProvider,
} from 'fastify-type-provider-zod';
import fastq from 'fastq';
import * as z from 'zod';
import { errorMessage } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { note, type ProgressListener } from '../core/progress.js';
import { type TextOrPair, textOrPair } from '../data/pairs.js';
import { MODEL_CAUTION } from '../detect/caution.js';
import type { Verdict } from '../explain/verdict.js';
import { pastePage } from '../report/server/page.js';
import { failure, healthSchema, MAX_BODY_BYTES, placeSchema, requestSchema, verdictSchema } from './schemas.js';
import type { Outcome } from './worker.js';

export interface AppOptions {
  analyze(text: TextOrPair, left: AbortSignal): Promise<Outcome<Verdict>>;
  host: string;
  queue: number;
  onProgress: ProgressListener;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;
const RECEIVING_MS = 30_000;
const ADVICE = 'Send JSON such as {"text": "…"}, with the content type application/json.';

const FAILURES = {
  400: failure('The body is not as described, or its text has no words'),
  413: failure(`The body is over ${MAX_BODY_BYTES} bytes`),
  415: failure('The body is not JSON'),
  503: failure('Too many requests are waiting'),
};

interface Place {
  ticket: string | undefined;
}

/** Gives the models one text at a time. A client that leaves gives up its place at once. */
class RequestQueue {
  /** The first of these is at work. */
  private readonly places = new Set<Place>();
  private readonly tasks = fastq.promise((task: () => Promise<unknown>) => task(), 1);

  get size(): number {
    return this.places.size;
  }

  /** Counts the requests before the one with this ticket, or gives null if there is no such request. */
  aheadOf(ticket: string): number | null {
    const position = [...this.places].findIndex((place) => place.ticket === ticket);
    return position < 0 ? null : position;
  }

  /** Gives nothing if the client has left before its turn. */
  async run<Result>(
    ticket: string | undefined,
    left: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const place = { ticket };
    const leave = (): boolean => this.places.delete(place);
    this.places.add(place);
    left.addEventListener('abort', leave);
    const task = async (): Promise<Result | undefined> => {
      left.removeEventListener('abort', leave);
      return left.aborted ? undefined : work();
    };
    return (await this.tasks.push(task).finally(leave)) as Result | undefined;
  }
}

function handleErrors(app: FastifyInstance, listener: ProgressListener): void {
  app.setNotFoundHandler((_, reply) => reply.code(404).send({ error: 'There is no such route. See /openapi.json.' }));
  app.setErrorHandler((error: FastifyError, _, reply) => {
    const { statusCode = 500 } = error;
    if (statusCode === 413)
      return reply
        .code(413)
        .send({ error: `The body is over the limit of ${MAX_BODY_BYTES} bytes. Shorten the text.` });
    if (statusCode < 500)
      return reply.code(statusCode).send({ error: `The request is not understood: ${error.message}. ${ADVICE}` });
    note(listener, `A request failed: ${errorMessage(error)}`);
    return reply.code(500).send({ error: 'The analysis failed. The server’s log says why.' });
  });
}

export async function createApp({
  analyze,
  host,
  queue: mostWaiting,
  onProgress,
}: AppOptions): Promise<FastifyInstance> {
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: RECEIVING_MS,
    forceCloseConnections: true,
  }).withTypeProvider<ZodTypeProvider>();
  app.setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler);
  // Any web page may send plain text here without asking, and may point a name of its own at this machine.
  app.removeContentTypeParser('text/plain');
  app.addHook('onRequest', async ({ hostname }, reply) => {
    if (LOOPBACK.test(host) && !LOOPBACK.test(hostname))
      await reply
        .code(403)
        .send({ error: 'This server answers only as localhost. Use that name, or start it with --host.' });
  });
  handleErrors(app, onProgress);
  await app.register(swagger, {
    openapi: { info: { title: 'Bettiscope', version: VERSION, description: MODEL_CAUTION } },
    transform: jsonSchemaTransform,
  });

  const page = await pastePage();
  const queue = new RequestQueue();
  app.get('/', { schema: { hide: true } }, (_, reply) => reply.type('text/html; charset=utf-8').send(page));
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
  app.get(
    '/health',
    { schema: { summary: 'Answers at once, however busy the models are', response: { 200: healthSchema } } },
    () => ({ status: 'ok' as const, requests: queue.size }),
  );
  const summary = 'How many requests come before the one with this ticket';
  app.get(
    '/queue/:ticket',
    { schema: { summary, params: z.object({ ticket: z.string() }), response: { 200: placeSchema } } },
    ({ params }) => ({ ahead: queue.aheadOf(params.ticket) }),
  );
  const schema = {
    summary: "Each model's prediction and attributions, and the text's features",
    body: requestSchema,
    response: { 200: verdictSchema, ...FAILURES },
  };
  app.post('/analyze', { schema }, async ({ body }, reply) => {
    if (queue.size > mostWaiting)
      return reply.code(503).header('retry-after', 1).send({ error: 'Too many requests are waiting. Try again soon.' });
    const client = new AbortController();
    reply.raw.once('close', () => client.abort());
    const work = (): Promise<Outcome<Verdict>> => analyze(textOrPair(body.text, body.text_pair), client.signal);
    const outcome = (await queue.run(body.ticket, client.signal, work)) ?? { refusal: 'The client has left.' };
    return 'value' in outcome ? outcome.value : reply.code(400).send({ error: outcome.refusal });
  });
  return app;
}
