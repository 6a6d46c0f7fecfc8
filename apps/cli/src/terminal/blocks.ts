import { styleText } from 'node:util';
import { inert } from '../inert.ts';

export type Style = Parameters<typeof styleText>[0];

/** Text whose only escape sequences are our own. */
export interface Drawn {
  drawn: string;
}

/** A line or more of output. */
export type Block = string | Drawn;

/** Without colour where the terminal or NO_COLOR says so. */
export const styled = (style: Style, text: string): Drawn => ({ drawn: styleText(style, inert(text)) });

const draw = (block: Block): string => (typeof block === 'string' ? inert(block) : block.drawn);

export const joined = (separator: string, blocks: Block[]): Drawn => ({ drawn: blocks.map(draw).join(separator) });

export const render = (blocks: Block | Block[]): string =>
  [blocks]
    .flat()
    .map((block) => `${draw(block)}\n`)
    .join('');
