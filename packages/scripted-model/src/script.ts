export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
}

/** A model call, the same whichever API it came by. */
export interface ModelRequest {
  model: string;
  messages: Message[];
  tools: string[];
  headers: Record<string, string | string[] | undefined>;
  body: Record<string, unknown>;
  /** `performance.now()` on arrival. */
  at: number;
  /** Fires when the engine hangs up. */
  signal: AbortSignal;
}

export type Part = { text: string } | { tool: string; input: unknown };

interface FailureExtras {
  headers?: Record<string, string | number>;
  /** More fields for the body's `error` object. */
  fields?: object;
}

/** Throw this from a script, before its first part, to answer with an HTTP error. */
export class HttpFailure extends Error {
  readonly status: number;
  readonly extras: FailureExtras;

  constructor(status: number, message = `Scripted failure ${status}`, extras: FailureExtras = {}) {
    super(message);
    this.status = status;
    this.extras = extras;
  }
}

/** Each part is streamed as soon as it is yielded. */
export type Script = (request: ModelRequest) => Iterable<Part> | AsyncIterable<Part>;

/** One provider API: how to read its requests and write its server-sent events. */
export interface Dialect {
  read(body: Record<string, unknown>): Pick<ModelRequest, 'messages' | 'tools'>;
  reply(model: string): { start: string; part(part: Part): string; end(): string };
}

/** What every reply claims to have used. */
export const USAGE = { input: 100, output: 10 };

export type Content = string | null | { type: string; text?: string; content?: Content }[];

export const textOf = (content: Content | undefined): string =>
  Array.isArray(content) ? content.map((block) => block.text ?? '').join('\n') : (content ?? '');

/** A server-sent event whose data repeats its name. */
export const namedEvent = (type: string, fields?: object): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
