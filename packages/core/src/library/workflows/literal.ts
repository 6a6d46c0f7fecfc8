import type { AnyNode, Property } from 'acorn';
import { problemAt, SourceFault } from './syntax.ts';

/** The name of a key or member, if it is written out. */
export function keyName(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === 'Literal') return String(key.value);
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}

/** The text of a string, or of a template without substitutions. */
export function stringOf(node: AnyNode | undefined): string | undefined {
  if (node?.type === 'Literal' && typeof node.value === 'string') return node.value;
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.cooked ?? '';
  return undefined;
}

const notLiteral = (node: AnyNode): SourceFault =>
  new SourceFault(
    problemAt(
      node,
      '`meta` holds something other than a literal.',
      'Write the value out: meta is read without running the script.',
    ),
  );

/** The JSON value that an expression spells out. Throws a {@link SourceFault} at anything that would have to run. */
export function literalOf(node: AnyNode): unknown {
  const text = stringOf(node);
  if (text !== undefined) return text;
  if (node.type === 'Literal' && !node.regex && !node.bigint) return node.value;
  if (node.type === 'UnaryExpression' && node.operator === '-' && node.argument.type === 'Literal') {
    return -Number(node.argument.value);
  }
  if (node.type === 'ArrayExpression') return node.elements.map((element) => element && literalOf(element));
  if (node.type !== 'ObjectExpression') throw notLiteral(node);
  return Object.fromEntries(
    node.properties.map((property) => {
      const key = property.type === 'Property' ? keyName(property.key, property.computed) : undefined;
      if (key === undefined) throw notLiteral(property);
      return [key, literalOf((property as Property).value)];
    }),
  );
}

/** The written-out members of an object literal. */
export function membersOf(node: AnyNode | undefined): Map<string, AnyNode> {
  const members = new Map<string, AnyNode>();
  for (const property of node?.type === 'ObjectExpression' ? node.properties : []) {
    if (property.type !== 'Property') continue;
    const key = keyName(property.key, property.computed);
    if (key !== undefined) members.set(key, property.value);
  }
  return members;
}
