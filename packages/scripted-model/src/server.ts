import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { anthropicMessages } from './anthropic-messages.ts';
import { chatCompletions } from './chat-completions.ts';
import { openaiResponses } from './openai-responses.ts';
import { type Dialect, HttpFailure, type Script } from './script.ts';

export interface ScriptedModel {
  /** The origin. OpenAI-style clients want `/v1` after it. */
  url: string;
  close(): Promise<void>;
}

const DIALECTS: Record<string, Dialect> = {
  '/v1/chat/completions': chatCompletions,
  '/v1/messages': anthropicMessages,
  '/v1/responses': openaiResponses,
};

async function answer(script: Script, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const at = performance.now();
  const dialect = DIALECTS[request.url?.split('?')[0] ?? ''];
  if (!dialect) throw new HttpFailure(404);
  const hangUp = new AbortController();
  response.once('close', () => response.writableEnded || hangUp.abort());
  const body = (await json(request)) as Record<string, unknown>;
  const model = String(body.model);
  const reply = dialect.reply(model);
  const send = (text: string): void => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' }).write(reply.start);
    response.write(text);
  };
  const parts = script({ ...dialect.read(body), model, body, at, headers: request.headers, signal: hangUp.signal });
  for await (const part of parts) send(reply.part(part));
  send(reply.end());
  response.end();
}

function refuse(response: ServerResponse, error: Error): void {
  if (response.headersSent) return void response.destroy();
  // A faulty script is a 400, which no engine retries.
  const { status, extras } = error instanceof HttpFailure ? error : new HttpFailure(400);
  response.writeHead(status, { 'content-type': 'application/json', ...extras.headers });
  response.end(
    JSON.stringify({ type: 'error', error: { type: 'scripted_error', message: error.message, ...extras.fields } }),
  );
}

/** Serves `script` as a streaming model on a free loopback port. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    answer(script, request, response).catch((error) => refuse(response, error));
  });
  // Closing an idle connection can race with a client's reuse of it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
