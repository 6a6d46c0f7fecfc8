import type { Field } from '../frontmatter.ts';

export interface ToolLists {
  /** Null when unrestricted. */
  allow: string[] | null;
  deny: string[];
}

export type ToolLimit = ToolLists & { warnings: string[] };

/** One of OpenCode's permission rules. The last that matches wins. */
interface Rule {
  tool: string;
  scope: string;
  effect: string;
}

const EFFECTS: Record<string, string> = {
  allow: 'allow',
  true: 'allow',
  yes: 'allow',
  ask: 'ask',
  deny: 'deny',
  false: 'deny',
  no: 'deny',
};
/** A name with an optional scope, as in `Bash(git diff:*)`, which may hold commas and spaces. */
const TOOL = /[\w*][\w*.:/@-]*(?: ?\((?:[^()]|\([^()]*\))*\))?/g;
const SEPARATORS = /^[\s,;"'`[\]，、-]*$/;

/** The names in a list or a comma string. Null if anything else is there. */
function readNames(value: unknown, verbatim = false): string[] | null {
  const items = [value ?? []].flat();
  if (!items.every((item) => typeof item === 'string')) return null;
  const written = items.join('\n');
  const text = verbatim ? written.replace(/(^|\s)#.*/g, '') : written;
  const names = (text.match(TOOL) ?? []).map((name) => name.replace(/^([^(]*) \(/, '$1('));
  // "write: false" is a map that YAML could not read, not two names.
  return SEPARATORS.test(text.replace(TOOL, '')) && !names.some((name) => name.endsWith(':')) ? names : null;
}

function readRules(value: unknown): Rule[] | null {
  const byScope = (tool: unknown, setting: unknown): unknown[][] =>
    setting instanceof Map ? [...setting].map((pair) => [tool, ...pair]) : [[tool, '*', setting]];
  const listed = (rule: unknown): unknown[] =>
    rule instanceof Map ? [rule.get('action'), rule.get('resource') ?? '*', rule.get('effect')] : [];
  const rows = Array.isArray(value)
    ? value.map(listed)
    : [...(value instanceof Map ? value : [['*', value]])].flatMap(([tool, setting]) => byScope(tool, setting));

  const rules: Rule[] = [];
  for (const [tool, scope, written] of rows) {
    const effect = String(written).toLowerCase();
    if (typeof tool !== 'string' || !Object.hasOwn(EFFECTS, effect)) return null;
    rules.push({
      tool,
      scope: /^(\*\*\/)?\*+$/.test(String(scope)) ? '*' : String(scope),
      effect: EFFECTS[effect] as string,
    });
  }
  return rules;
}

/** Lists have no order, so where they cannot say what the rules say, they say something stricter. */
function toLists(rules: Rule[]): ToolLimit {
  const lastForAll = rules.findLastIndex(({ tool, scope }) => tool === '*' && scope === '*');
  const allow: string[] | null = rules[lastForAll]?.effect === 'deny' ? [] : null;
  const deny: string[] = [];
  const warnings: string[] = [];
  // An earlier denial is kept: "*: allow" at the end of a map is rarely meant to undo it.
  const inForce = rules.filter(({ tool, scope, effect }, index) => {
    if (tool === '*' && scope === '*') return false;
    return index > lastForAll || effect === 'deny';
  });

  for (const [tool, all] of Map.groupBy(inForce, (rule) => rule.tool)) {
    const own = all.slice(
      Math.max(
        0,
        all.findLastIndex(({ scope }) => scope === '*'),
      ),
    );
    const nameOf = ({ scope }: Rule): string => (scope === '*' ? tool : `${tool}(${scope})`);
    const allowed = own.filter(({ effect }) => effect !== 'deny').map(nameOf);
    const denied = own.filter(({ effect }) => effect === 'deny').map(nameOf);
    allow?.push(...allowed);
    deny.push(...denied.filter((name) => allow === null || name !== tool));
    if (allow === null && denied.includes(tool) && allowed.length > 0) {
      warnings.push(`All of ${tool} is denied, because exceptions to a denial are not supported.`);
    }
  }
  if (rules.some(({ effect }) => effect === 'ask')) {
    warnings.push(`"ask" is left to the run's access level, which asks only before going outside the workspace.`);
  }
  return { allow, deny, warnings };
}

/** `tools`: a list of what is allowed, or a map of switches. Null if it is neither. */
export function readAllowed({ value, verbatim }: Field): ToolLimit | null {
  if (value instanceof Map || typeof value === 'boolean') {
    const rules = readRules(value);
    return rules && toLists(rules);
  }
  const names = readNames(value, verbatim);
  if (!names) return null;
  const isOnly = (word: string): boolean => names.join(' ').toLowerCase() === word;
  const warnings = value === null || value === '' ? ['Its tool list is blank, so it has no tools.'] : [];
  if (names.includes('*') || isOnly('all') || isOnly('all tools')) return { allow: null, deny: [], warnings };
  return { allow: isOnly('none') ? [] : names, deny: [], warnings };
}

/** `disallowedTools`. */
export function readDenied({ value, verbatim }: Field): ToolLimit | null {
  const deny = readNames(value, verbatim);
  return deny && { allow: null, deny, warnings: [] };
}

/** OpenCode's `permission` map or `permissions` rules, in which `edit` covers every way to change a file. */
export function readPermissions({ value }: Field): ToolLimit | null {
  const rules = readRules(value ?? []);
  return rules && toLists(rules.flatMap((rule) => (rule.tool === 'edit' ? [rule, { ...rule, tool: 'write' }] : rule)));
}

/** What all of the limits permit. */
export function combineLimits(limits: ToolLists[]): ToolLists {
  const [first, ...others] = limits.flatMap(({ allow }) => (allow ? [allow] : []));
  const isIn = (list: string[], name: string): boolean =>
    list.some((item) => item.toLowerCase() === name.toLowerCase());
  return {
    allow: first ? [...new Set(first)].filter((name) => others.every((list) => isIn(list, name))) : null,
    deny: [...new Set(limits.flatMap(({ deny }) => deny))],
  };
}
