import { randomUUID } from 'node:crypto';
import { type Content, type Dialect, type Message, namedEvent, textOf, USAGE } from './script.ts';

interface Body {
  system?: Content;
  messages?: { role: Message['role']; content: Content }[];
  tools?: { name: string }[];
}

/** This API carries tool results as blocks of a user message. */
function messagesOf(role: Message['role'], content: Content): Message[] {
  if (role !== 'user' || !Array.isArray(content)) return [{ role, text: textOf(content) }];
  return content.map((block) =>
    block.type === 'tool_result' ? { role: 'tool', text: textOf(block.content) } : { role, text: block.text ?? '' },
  );
}

/** Anthropic's Messages. */
export const anthropicMessages: Dialect = {
  read: ({ system, messages = [], tools = [] }: Body) => ({
    messages: [
      { role: 'system', text: textOf(system) },
      ...messages.flatMap(({ role, content }) => messagesOf(role, content)),
    ],
    tools: tools.map(({ name }) => name),
  }),

  reply(model) {
    const blocks: string[] = [];
    const index = (): number => blocks.length - 1;
    const closeBlock = (): string => (blocks.length ? namedEvent('content_block_stop', { index: index() }) : '');
    const openBlock = (block: { type: string } & Record<string, unknown>): string => {
      const closing = closeBlock();
      blocks.push(block.type);
      return closing + namedEvent('content_block_start', { index: index(), content_block: block });
    };
    const extend = (delta: object): string => namedEvent('content_block_delta', { index: index(), delta });
    const usage = { input_tokens: USAGE.input, output_tokens: 0 };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage };
    return {
      start: namedEvent('message_start', { message }),
      part(part) {
        if ('text' in part) {
          const opening = blocks.at(-1) === 'text' ? '' : openBlock({ type: 'text', text: '' });
          return opening + extend({ type: 'text_delta', text: part.text });
        }
        const opening = openBlock({ type: 'tool_use', id: `toolu_${randomUUID()}`, name: part.tool, input: {} });
        return opening + extend({ type: 'input_json_delta', partial_json: JSON.stringify(part.input) });
      },
      end() {
        const delta = { stop_reason: blocks.includes('tool_use') ? 'tool_use' : 'end_turn' };
        return (
          closeBlock() +
          namedEvent('message_delta', { delta, usage: { output_tokens: USAGE.output } }) +
          namedEvent('message_stop')
        );
      },
    };
  },
};
