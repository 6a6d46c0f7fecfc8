import type { Listing } from '@zsw/core/contract';
import { type Block, styled } from './blocks.ts';
import { type Cell, table } from './table.ts';

/** Agents, skills or workflows, followed by what is wrong with any of them. */
export function libraryTable<Item extends Listing & { warnings?: string[] }>(
  items: Item[],
  moreColumns: (item: Item) => Record<string, Cell> = () => ({}),
): Block[] {
  if (items.length === 0) return ['None were found.'];
  return [
    table(
      items.map((item) => ({
        NAME: item.name,
        SOURCE: item.source,
        ...moreColumns(item),
        DESCRIPTION: item.description,
      })),
    ),
    ...items.flatMap(({ file, error, warnings = [] }) => [
      ...(error ? [styled('red', `${file} cannot be used: ${error}`)] : []),
      ...warnings.map((warning) => styled('yellow', `${file}: ${warning}`)),
    ]),
  ];
}
