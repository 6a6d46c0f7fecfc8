import { randomUUID } from 'node:crypto';
import { type Content, type Dialect, type Message, textOf, USAGE } from './script.ts';

interface Body {
  messages?: { role: Message['role'] | 'developer'; content: Content }[];
  tools?: { function: { name: string } }[];
}

/** OpenAI's Chat Completions. */
export const chatCompletions: Dialect = {
  read: ({ messages = [], tools = [] }: Body) => ({
    messages: messages.map(({ role, content }) => ({
      role: role === 'developer' ? 'system' : role,
      text: textOf(content),
    })),
    tools: tools.map((tool) => tool.function.name),
  }),

  reply(model) {
    const id = randomUUID();
    let calls = 0;
    const event = (choice: object, usage?: object): string =>
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', model, choices: [{ index: 0, ...choice }], usage })}\n\n`;
    return {
      start: event({ delta: { role: 'assistant' } }),
      part(part) {
        if ('text' in part) return event({ delta: { content: part.text } });
        const call = { name: part.tool, arguments: JSON.stringify(part.input) };
        return event({
          delta: { tool_calls: [{ index: calls++, id: randomUUID(), type: 'function', function: call }] },
        });
      },
      end() {
        const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output };
        return `${event({ delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }, usage)}data: [DONE]\n\n`;
      },
    };
  },
};
