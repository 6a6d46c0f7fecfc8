import { common, createLowlight } from 'lowlight';

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const lowlight = createLowlight(common);
/** Past these, colouring takes long enough to be felt, and the text is seldom written by hand. */
const MAX_LENGTH = 200_000;
const MAX_LINE_LENGTH = 2000;

/** The tokens of each line. They are coloured together, since a comment or string may span several. */
export function highlightLines(lines: string[], path: string): Token[][] {
  const language = path.split(/[./]/).at(-1) as string;
  const code = lines.join('\n');
  const isTooLarge = code.length > MAX_LENGTH || lines.some((line) => line.length > MAX_LINE_LENGTH);
  if (isTooLarge || !lowlight.registered(language)) return lines.map((text) => [{ text }]);

  const result: Token[][] = [[]];
  function visit(node: Node, className?: string): void {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, (node.properties.className as string[])[0]);
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index > 0) result.push([]);
        if (text) result.at(-1)?.push({ text, className });
      }
    }
  }
  for (const node of lowlight.highlight(language, code).children) visit(node);
  return result;
}
