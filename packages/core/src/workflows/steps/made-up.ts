import type { JsonSchema } from '../../contract/index.ts';

const MAX_DEPTH = 20;
/** Beyond this depth only what is required is made up, which ends a schema that contains itself. */
const OPTIONAL_DEPTH = 6;
const MAX_VALUES = 10_000;

interface Shape {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  examples?: unknown[];
  anyOf?: Shape[];
  oneOf?: Shape[];
  allOf?: Shape[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  minItems?: number;
  maxItems?: number;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
}

function numberFor({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Shape, whole: boolean): number {
  const low = minimum ?? exclusiveMinimum;
  const high = maximum ?? exclusiveMaximum;
  const value =
    low !== undefined && high !== undefined
      ? (low + high) / 2
      : Math.min(Math.max(1, (low ?? -Infinity) + 1), (high ?? Infinity) - 1);
  return whole ? Math.round(value) : value;
}

/**
 * An answer for a dry run. Lists have an item and flags are true, so that the script's later steps are reached.
 * A string's `pattern` is met only if the schema gives `examples`.
 */
export function makeUp(schema: JsonSchema): unknown {
  let made = 0;

  function valueFor(shape: Shape, name: string, depth: number): unknown {
    if (depth > MAX_DEPTH || ++made > MAX_VALUES) return null;
    const { $ref, anyOf, oneOf, allOf, ...own } = shape;
    const target = $ref
      ?.split('/')
      .slice(1)
      .reduce((parent, key) => Object(parent)[key], schema as unknown);
    const parts = [target as Shape | undefined, (anyOf ?? oneOf)?.[0], ...(allOf ?? [])].filter(Boolean);
    if (parts.length > 0) {
      const properties = Object.assign({}, own.properties, ...parts.map((part) => part?.properties));
      return valueFor(Object.assign(own, ...parts, { properties }), name, depth + 1);
    }
    if ('const' in own) return own.const;
    const given = own.enum ?? own.examples;
    if (given?.length) return given[0];

    const types = [own.type ?? (own.properties ? 'object' : own.items ? 'array' : 'string')].flat();
    const type = types.find((each) => each !== 'null');
    const isShallow = depth < OPTIONAL_DEPTH;
    switch (type) {
      case 'object': {
        const keys = new Set([...(isShallow ? Object.keys(own.properties ?? {}) : []), ...(own.required ?? [])]);
        return Object.fromEntries([...keys].map((key) => [key, valueFor(own.properties?.[key] ?? {}, key, depth + 1)]));
      }
      case 'array': {
        const length = Math.min(Math.max(own.minItems ?? 0, Number(isShallow)), own.maxItems ?? MAX_VALUES, MAX_VALUES);
        return Array.from({ length }, (_, index) => valueFor(own.items ?? {}, `${name} ${index + 1}`, depth + 1));
      }
      case 'string':
        return `made-up ${name}`.padEnd(Math.min(own.minLength ?? 0, MAX_VALUES), '.').slice(0, own.maxLength);
      case 'integer':
      case 'number':
        return numberFor(own, type === 'integer');
      default:
        return type === 'boolean' ? true : null;
    }
  }

  return valueFor({ ...schema, type: 'object' }, 'answer', 0);
}
