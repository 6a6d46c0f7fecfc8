import { existsSync, lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import type {
  AgentSession,
  BeforeAgentStartEvent,
  CreateAgentSessionRuntimeResult,
  Extension,
  MessageEndEvent,
  SessionManager,
  ToolCallEvent,
} from '@earendil-works/pi-coding-agent';
import { ZswError } from '../../../contract/errors.ts';
import type { Guard } from '../../../system/guard.ts';
import type { EngineEvent } from '../../engine.ts';
import { splitModel } from '../../shared/models/names.ts';
import { toolPolicy } from '../../shared/tools/limits.ts';
import type { SessionRequest, TurnHost } from '../protocol.ts';
import { createBashTool } from './bash-tool.ts';
import { checkModelFiles } from './catalog.ts';
import { howToLogIn, withoutKeys } from './failures.ts';
import { checkGateway } from './gateway.ts';
import { agentDir, loadResources } from './resources.ts';
import { type Model, pi } from './sdk.ts';
import { createSearchTools } from './search-tools.ts';
import { createAnswerTool, createGate, createPluginTool, toolsToOffer } from './tools.ts';

export function openConversation({ session, fork, cwd, stateDir }: SessionRequest): SessionManager {
  if (!session) return pi.SessionManager.create(cwd, stateDir);
  // pi would start an empty conversation in its place.
  if (!existsSync(session)) {
    throw new ZswError('run_not_found', `The conversation's file is gone: ${session}.`, 'Start a new agent.');
  }
  return fork ? pi.SessionManager.forkFrom(session, cwd, stateDir) : pi.SessionManager.open(session, stateDir, cwd);
}

/** AGENTS.md and the like, read for each turn. In a repository one may be a link to a file that the agent may not read. */
async function readContextFiles(cwd: string, guard: Guard) {
  const readable = [];
  for (const file of pi.loadProjectContextFiles({ cwd, agentDir })) {
    const { path } = file;
    const isForeignLink = dirname(path) !== agentDir && lstatSync(path).isSymbolicLink();
    if (!isForeignLink || !(await guard.checkTool({ action: 'read', path }))) readable.push(file);
  }
  return readable;
}

/** An extension in the form that pi's loader gives, which spares each turn a loader of its own. */
function extensionOf(hooks: Record<string, (event: never) => unknown>): Extension {
  const path = '<zsw>';
  return {
    path,
    resolvedPath: path,
    sourceInfo: pi.createSyntheticSourceInfo(path, { source: 'sdk' }),
    handlers: new Map(Object.entries(hooks).map(([name, hook]) => [name, [async (event) => hook(event as never)]])),
    tools: new Map(),
    messageRenderers: new Map(),
    commands: new Map(),
    flags: new Map(),
    shortcuts: new Map(),
  };
}

/** A session with the request's model, instructions, tools and guard. Its extensions are not yet bound. */
export async function createSession(
  request: SessionRequest,
  sessionManager: SessionManager,
  host: TurnHost,
  emit: (event: EngineEvent) => void,
): Promise<CreateAgentSessionRuntimeResult & { model: Model }> {
  const { cwd, tools, schema, instructions } = request;
  const { modelRuntime, settingsManager, loader, extensions } = await loadResources(cwd, request.projectTrusted);
  const { provider, id } = splitModel(request.model);
  const model = modelRuntime.getModel(provider, id);
  if (!model) {
    checkModelFiles(modelRuntime);
    throw new ZswError(
      'model_not_found',
      `pi no longer has the model ${request.model}.`,
      'Choose one that `zsw models` lists.',
    );
  }
  if (!modelRuntime.hasConfiguredAuth(provider)) {
    throw new ZswError('auth_failed', `There is no key or login for ${provider}.`, howToLogIn(provider));
  }
  if (modelRuntime.getProviderAuthStatus(provider).source === 'environment') checkGateway(model, process.env);

  const policy = toolPolicy(tools);
  const gate = createGate(cwd, policy, host, extensions.extensions);
  // Last, so that it sees each call as the user's extensions have left it. Calls made by other tools come here too.
  extensions.extensions.push(
    extensionOf({
      before_agent_start({ systemPromptOptions: prompt }: BeforeAgentStartEvent) {
        session.setActiveToolsByName(toolsToOffer(session, policy, tools.allow !== null));
        prompt.selectedTools = session.getActiveToolNames();
      },
      async tool_call(call: ToolCallEvent) {
        const reason = await gate(call);
        return reason === null ? undefined : { block: true, reason };
      },
      async message_end({ message }: MessageEndEvent) {
        if (message.role !== 'assistant' || !message.errorMessage || message.stopReason === 'aborted') return undefined;
        return { message: { ...message, errorMessage: await withoutKeys(message.errorMessage, model, modelRuntime) } };
      },
    }),
  );
  const appended = [...loader.getAppendSystemPrompt(), ...(instructions ? [instructions] : [])];
  const agentsFiles = await readContextFiles(cwd, host);
  loader.getAppendSystemPrompt = () => appended;
  loader.getAgentsFiles = () => ({ agentsFiles });
  if (request.hideSkills) loader.getSkills = () => ({ skills: [], diagnostics: [] });

  const ownTools = [
    createBashTool(cwd, settingsManager.getShellCommandPrefix(), host, emit),
    ...createSearchTools(cwd).filter(({ name }) => !extensions.extensions.some(({ tools }) => tools.has(name))),
  ].map((tool) => ({ ...tool, defaultActive: false }));
  const created = await pi.createAgentSession({
    cwd,
    agentDir,
    model,
    thinkingLevel: request.thinking ?? undefined,
    modelRuntime,
    settingsManager,
    resourceLoader: loader,
    sessionManager,
    // The tools are chosen afresh for each turn, rather than restored from the conversation.
    noTools: 'builtin',
    // A second shell, which would run outside the sandbox.
    excludeTools: ['powershell'],
    customTools: [
      ...ownTools,
      ...request.pluginSpecs.map((spec) => createPluginTool(spec, host)),
      ...(schema ? [createAnswerTool(schema)] : []),
    ],
  });
  const { session } = created;
  const services = { cwd, agentDir, modelRuntime, settingsManager, resourceLoader: loader, diagnostics: [] };
  return { ...created, services, diagnostics: [], model };
}

/** pi builds a context for every event, each streamed chunk among them, before it looks whether anything listens. */
function skipUnheardEvents({ extensionRunner: runner }: AgentSession): void {
  const emit = runner.emit.bind(runner);
  runner.emit = (event) => (runner.hasHandlers(event.type) ? emit(event) : Promise.resolve(undefined as never));
}

/** A session for one turn. */
export async function openSession(
  request: SessionRequest,
  host: TurnHost,
  emit: (event: EngineEvent) => void,
): Promise<{ session: AgentSession; model: Model }> {
  const { session, model, extensionsResult } = await createSession(request, openConversation(request), host, emit);
  skipUnheardEvents(session);
  const report = (path: string, error: string) => emit({ type: 'notice', text: `pi extension ${path}: ${error}` });
  for (const { path, error } of extensionsResult.errors) report(path, error);
  await session.bindExtensions({ mode: 'print', onError: ({ extensionPath, error }) => report(extensionPath, error) });
  return { session, model };
}

export async function closeSession(session: AgentSession): Promise<void> {
  // This is when MCP servers are stopped.
  await session.extensionRunner.emit({ type: 'session_shutdown', reason: 'quit' });
  session.dispose();
}
