import type { LlmContent } from '@earendil-works/pi-mcp';

/** In the form of an MCP result. */
export interface ToolResult {
  content: LlmContent[];
  isError: boolean;
}

export const textResult = (text: string, isError: boolean): ToolResult => ({
  content: [{ type: 'text', text }],
  isError,
});

export const textOfResult = ({ content }: ToolResult): string =>
  content.map((part) => (part.type === 'text' ? part.text : '[An image]')).join('\n');
