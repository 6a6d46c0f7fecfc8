import { HttpFailure, startScriptedModel } from '@zsw/scripted-model';

const DIRECTIVE = /«(say|hold|run|call|fail) (.*?)»/gs;

/** The directives that are due: those of the newest user message that has any, after the replies already given. */
function dueDirectives(messages) {
  const from = messages.findLastIndex(({ role, text }) => role === 'user' && text.match(DIRECTIVE));
  if (from < 0) return [];
  const replies = [[]];
  for (const [, verb, rest] of messages[from].text.matchAll(DIRECTIVE)) {
    replies.at(-1).push({ verb, rest });
    if (verb === 'run' || verb === 'call') replies.push([]);
  }
  return replies[messages.slice(from).filter(({ role }) => role === 'assistant').length] ?? [];
}

/** Each engine has its own shell tool. */
function shellCall(tools, command) {
  if (tools.includes('exec_command')) return { tool: 'exec_command', input: { cmd: command } };
  return {
    tool: ['Bash', 'mcp__zsw__bash', 'zsw_shell'].find((name) => tools.includes(name)) ?? 'bash',
    input: { command },
  };
}

/**
 * A model that does what the prompt's directives say, in order:
 *
 *   «say TEXT»  «hold GATE»  «run COMMAND»  «call TOOL JSON»  «fail STATUS»
 *
 * `run` and `call` end a reply; the next directive starts the next. `hold` pauses the stream until `release(GATE)`.
 * With no text left to say it answers "tool said: …" or "heard: …". `script` may take a request over by returning parts.
 */
export async function startTestModel(script?) {
  const requests = [];
  const gates = new Map();
  const gate = (name) => {
    if (!gates.has(name)) gates.set(name, { reached: Promise.withResolvers(), released: Promise.withResolvers() });
    return gates.get(name);
  };

  async function* obey({ messages, tools }) {
    let answered = false;
    for (const { verb, rest } of dueDirectives(messages)) {
      if (verb === 'fail') throw new HttpFailure(Number(rest));
      if (verb === 'hold') {
        gate(rest).reached.resolve();
        await gate(rest).released.promise;
        continue;
      }
      answered = true;
      if (verb === 'say') yield { text: rest };
      if (verb === 'run') yield shellCall(tools, rest);
      if (verb === 'call') yield { tool: rest.split(' ')[0], input: JSON.parse(rest.slice(rest.indexOf(' '))) };
    }
    const { role, text } = messages.findLast((message) => message.role !== 'system');
    // Quoted directives would be obeyed again by an agent that is handed this answer.
    if (!answered) yield { text: `${role === 'tool' ? 'tool said' : 'heard'}: ${text.replace(DIRECTIVE, '').trim()}` };
  }

  const server = await startScriptedModel((request) => {
    requests.push(request);
    return script?.(request) ?? obey(request);
  });
  return {
    ...server,
    requests,
    reached: (name) => gate(name).reached.promise,
    release: (name) => gate(name).released.resolve(),
    reset() {
      requests.length = 0;
      gates.clear();
    },
  };
}
