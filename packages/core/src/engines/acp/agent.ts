import { Readable, Writable } from 'node:stream';
import type * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { ZswError } from '../../contract/index.ts';
import type { EngineProcess } from '../shared/processes/engine-process.ts';

/** For any answer but that to a prompt. A first start may install the agent's own dependencies. */
const ANSWER_TIMEOUT_MS = 120_000;
const HOW_TO_MEND = 'Check that its program runs by itself, and update it.';

const Choice = z.object({ value: z.string() });
const Choices = z.array(z.union([Choice, z.object({ options: z.array(Choice) }).transform(({ options }) => options)]));
const Select = z.object({ id: z.string(), category: z.string().nullish(), currentValue: z.string(), options: Choices });

// The SDK checks what an agent sends of its own accord, but not its answers.
const Hello = z.object({
  protocolVersion: z.number(),
  agentCapabilities: z
    .object({ loadSession: z.unknown(), sessionCapabilities: z.object({ resume: z.unknown() }).partial().nullable() })
    .partial()
    .nullish(),
});
const Reopened = z.object({ configOptions: z.array(Select.nullable().catch(null)).catch([]) });
const Opened = Reopened.extend({ sessionId: z.string().min(1) });
const Stopped = z.object({ stopReason: z.string() });

export interface OpenSession {
  id: string;
  /** Null if the agent offers no choice. */
  models: { optionId: string; current: string; choices: string[] } | null;
}

type Opening = { cwd: string; session?: string | null; fork?: boolean; mcpServers?: acp.McpServer[] };

function sessionOf({ sessionId: id, configOptions }: z.infer<typeof Opened>): OpenSession {
  const option = configOptions.find((each) => (each?.category ?? each?.id) === 'model');
  if (!option) return { id, models: null };
  const choices = option.options.flat().map(({ value }) => value);
  return { id, models: { optionId: option.id, current: option.currentValue, choices } };
}

/** The access level is kept outside the protocol. "Always" is never chosen, since an agent may save it. */
function answerOnce({ options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
  const offered = (wanted: acp.PermissionOptionKind) => options.find(({ kind }) => kind === wanted)?.optionId;
  const optionId = offered('allow_once') ?? offered('reject_once');
  return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
}

/** A process that speaks the Agent Client Protocol. Once it has gone, every call rejects with `engine_crashed`. */
export class AcpAgent {
  readonly #process: EngineProcess;
  readonly #listeners = new Map<string, (update: acp.SessionUpdate) => void>();
  readonly #connection: Promise<acp.ClientConnection>;
  readonly #hello: Promise<z.infer<typeof Hello>>;

  constructor(process: EngineProcess) {
    this.#process = process;
    this.#connection = this.#connect();
    this.#hello = this.#greet();
    Promise.all([this.#connection, this.#hello]).catch(() => {});
  }

  /** Begins a conversation, or takes up `session` or a fork of it. */
  async open({ cwd, session: sessionId, fork, mcpServers = [] }: Opening): Promise<OpenSession> {
    const { agentCapabilities: can } = await this.#hello;
    if (!sessionId) return sessionOf(await this.#promptly('session/new', { cwd, mcpServers }, Opened));
    const params = { cwd, mcpServers, sessionId };
    if (fork) return sessionOf(await this.#promptly('session/fork', params, Opened));
    const method = can?.sessionCapabilities?.resume ? 'session/resume' : can?.loadSession ? 'session/load' : null;
    if (!method) {
      throw new ZswError('not_supported', 'This agent cannot take up an earlier conversation.', 'Start a new agent.');
    }
    return sessionOf({ sessionId, ...(await this.#promptly(method, params, Reopened)) });
  }

  async chooseModel({ id, models }: OpenSession, value: string): Promise<void> {
    if (models?.current === value) return;
    await this.#promptly(
      'session/set_config_option',
      { sessionId: id, configId: models?.optionId, value },
      z.unknown(),
    );
  }

  /** History that the agent replays before this call is not passed on. */
  listen(sessionId: string, listener: (update: acp.SessionUpdate) => void): void {
    this.#listeners.set(sessionId, listener);
  }

  /** Gives the reason for which the turn stopped. */
  async prompt(sessionId: string, text: string): Promise<string> {
    const prompt = [{ type: 'text', text }];
    return (await this.#request('session/prompt', { sessionId, prompt }, Stopped)).stopReason;
  }

  /** Also stops the session's work. */
  async close(sessionId: string): Promise<void> {
    this.#listeners.delete(sessionId);
    await this.#promptly('session/close', { sessionId }, z.unknown());
  }

  /** An agent that does not answer is ended, or it would hold up every later turn too. */
  async #promptly<Answer>(method: string, params: object, shape: z.ZodType<Answer>): Promise<Answer> {
    const connection = await this.#connection;
    const message = `The engine did not answer ${method} in ${ANSWER_TIMEOUT_MS / 1000} seconds.`;
    const giveUp = () => connection.close(new ZswError('engine_crashed', message, HOW_TO_MEND));
    const deadline = setTimeout(giveUp, ANSWER_TIMEOUT_MS);
    return this.#request(method, params, shape).finally(() => clearTimeout(deadline));
  }

  async #request<Answer>(method: string, params: object, shape: z.ZodType<Answer>): Promise<Answer> {
    const { agent, signal } = await this.#connection;
    const answer = await agent.request(method, params).catch(async (error) => {
      if (!signal.aborted) throw error;
      await this.#process.close();
      throw signal.reason instanceof ZswError ? signal.reason : await this.#process.gone;
    });
    const parsed = shape.safeParse(answer ?? {});
    if (parsed.success) return parsed.data;
    throw new ZswError('engine_failed', `The engine's answer to ${method} does not follow ACP.`, HOW_TO_MEND);
  }

  async #greet(): Promise<z.infer<typeof Hello>> {
    const { PROTOCOL_VERSION: protocolVersion } = await import('@agentclientprotocol/sdk');
    const hello = await this.#promptly('initialize', { protocolVersion, clientCapabilities: {} }, Hello);
    if (hello.protocolVersion === protocolVersion) return hello;
    const message = `The engine speaks version ${hello.protocolVersion} of ACP, and zsw version ${protocolVersion}.`;
    throw new ZswError('not_supported', message, 'Update the older of the two.');
  }

  /** The connection closes with the channel, after the messages that came before. */
  async #connect(): Promise<acp.ClientConnection> {
    const { client, ndJsonStream } = await import('@agentclientprotocol/sdk');
    const { channel: opening, gone } = this.#process;
    const channel = await opening.catch(async () => Promise.reject(await gone));
    return client({ name: 'zsw' })
      .onRequest('session/request_permission', ({ params }) => answerOnce(params))
      .onNotification('session/update', ({ params }) => this.#listeners.get(params.sessionId)?.(params.update))
      .connect(ndJsonStream(Writable.toWeb(channel), Readable.toWeb(channel) as ReadableStream<Uint8Array>));
  }
}
