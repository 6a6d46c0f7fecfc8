import { randomUUID } from 'node:crypto';
import { type Content, type Dialect, type Message, namedEvent, type Part, textOf, USAGE } from './script.ts';

interface Tool {
  type: string;
  name?: string;
  /** A namespace's. */
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: Message['role'] | 'developer';
  content?: Content;
  output?: Content;
  tools?: Tool[];
}

interface Body {
  instructions?: string;
  input?: Item[];
  tools?: Tool[];
}

const namesOf = (tools: Tool[] = []): string[] =>
  tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));

/** This API lists a reply's text and each of its calls as items of their own. */
function messagesOf(items: Item[]): Message[] {
  const messages: Message[] = [];
  for (const { type = 'message', role = 'assistant', content, output, tools } of items) {
    const last = messages.at(-1);
    if (tools) continue;
    if (type.endsWith('_output')) messages.push({ role: 'tool', text: textOf(output) });
    else if (role === 'assistant' && last?.role === role) last.text += textOf(content);
    else messages.push({ role: role === 'developer' ? 'system' : role, text: textOf(content) });
  }
  return messages;
}

/** Input that is plain text goes to a free-form tool. `space.name` is a tool in a namespace. */
function callOf({ tool, input }: Extract<Part, { tool: string }>): object {
  const [name, namespace] = tool.split('.').reverse();
  const call = { id: `fc_${randomUUID()}`, call_id: `call_${randomUUID()}`, name, namespace };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...call, input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

/** OpenAI's Responses. */
export const openaiResponses: Dialect = {
  read: ({ instructions = '', input = [], tools }: Body) => ({
    messages: [{ role: 'system', text: instructions }, ...messagesOf(input)],
    tools: [tools, ...input.map((item) => item.tools)].flatMap(namesOf),
  }),

  reply(model) {
    const response = { id: `resp_${randomUUID()}`, object: 'response', model };
    const output: object[] = [];
    let message: { id: string; text: string } | null = null;
    const itemEvent = (stage: string, item: object): string =>
      namedEvent(`response.output_item.${stage}`, { output_index: output.length, item });
    const messageItem = (id: string, content: object[]) => ({ type: 'message', id, role: 'assistant', content });
    const finish = (item: object): string => {
      const done = itemEvent('done', item);
      output.push(item);
      return done;
    };
    const closeMessage = (): string => {
      const open = message;
      message = null;
      return open ? finish(messageItem(open.id, [{ type: 'output_text', text: open.text }])) : '';
    };
    return {
      start: namedEvent('response.created', { response }),
      part(part) {
        if ('tool' in part) {
          const call = callOf(part);
          return closeMessage() + itemEvent('added', call) + finish(call);
        }
        const id = message?.id ?? `msg_${randomUUID()}`;
        const opening = message ? '' : itemEvent('added', messageItem(id, []));
        message = { id, text: (message?.text ?? '') + part.text };
        const delta = { item_id: id, output_index: output.length, content_index: 0, delta: part.text };
        return opening + namedEvent('response.output_text.delta', delta);
      },
      end() {
        const { input, output: written } = USAGE;
        const usage = { input_tokens: input, output_tokens: written, total_tokens: input + written };
        const closing = closeMessage();
        return (
          closing + namedEvent('response.completed', { response: { ...response, status: 'completed', output, usage } })
        );
      },
    };
  },
};
