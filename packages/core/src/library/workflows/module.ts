import type { AnyNode, Program } from 'acorn';
import type { LintProblem, LintReport, WorkflowInput, WorkflowMeta } from '../../contract/index.ts';
import { keyName, membersOf, stringOf } from './literal.ts';
import { problemAt } from './syntax.ts';

interface Exports {
  members: Map<string, AnyNode>;
  /** False if some are computed, so that only running the module would show them all. */
  complete: boolean;
}

const param = (type: WorkflowInput['type'], name: string): [string, WorkflowInput] => [
  name,
  { type, required: false, description: `The module reads it as ctx.${name === 'task' ? name : `params.${name}`}.` },
];

/** zsw 1.0 offers every module the flags of its built-in workflows. */
const MODULE_INPUTS = Object.fromEntries([
  ...['task', 'operation', 'reviewTarget'].map((name) => param('string', name)),
  ...['perspectives', 'items', 'reviewers'].map((name) => param('list', name)),
  ...['subtaskCount', 'maxRounds'].map((name) => param('number', name)),
]);

/** `module.exports.run`, for the node of that expression. */
function pathOf(node: AnyNode): string {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'MemberExpression' ? `${pathOf(node.object)}.${keyName(node.property, node.computed)}` : '?';
}

function readExports({ body }: Program): Exports {
  const declared = new Map<string, AnyNode>();
  for (const statement of body) {
    for (const { id, init } of statement.type === 'VariableDeclaration' ? statement.declarations : []) {
      if (init) declared.set(pathOf(id), init);
    }
  }
  const resolve = (node: AnyNode): AnyNode => (node.type === 'Identifier' && declared.get(node.name)) || node;

  let members = new Map<string, AnyNode>();
  let complete: boolean | undefined;
  for (const statement of body) {
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') continue;
    const target = pathOf(statement.expression.left);
    const value = resolve(statement.expression.right);
    const member = /^(?:module\.)?exports\.(\w+)$/.exec(target)?.[1];
    if (member) {
      members.set(member, value);
      complete ??= true;
    } else if (target === 'module.exports') {
      members = new Map([...membersOf(value)].map(([key, node]) => [key, resolve(node)]));
      complete = value.type === 'ObjectExpression' && value.properties.length === members.size;
    }
  }
  return { members, complete: complete ?? false };
}

/** What a zsw 1.0 module shows of itself without being run. */
export function moduleMeta(program: Program, name: string): WorkflowMeta {
  const description = stringOf(readExports(program).members.get('description')) ?? '';
  return { name, description, whenToUse: '', phases: [], inputs: MODULE_INPUTS };
}

export function lintModule(program: Program): Pick<LintReport, 'errors' | 'warnings'> {
  const { members, complete } = readExports(program);
  const remedy = "Write: module.exports = { name: '…', description: '…', async run(ctx) { … } }";
  const errors: LintProblem[] = [];
  const warnings: LintProblem[] = [];
  for (const key of ['name', 'description', 'run']) {
    const node = members.get(key);
    if (!node && complete) errors.push(problemAt(null, `It does not export \`${key}\`.`, remedy));
    if (!node && !complete) warnings.push(problemAt(null, `Only running it would show its \`${key}\`.`, remedy));
    if (!node || !/Literal$|^(Object|Array)Expression$/.test(node.type)) continue;
    if (key === 'run') errors.push(problemAt(node, '`run` is not a function.', remedy));
    else if (!(stringOf(node)?.trim() ?? node.type === 'TemplateLiteral')) {
      errors.push(problemAt(node, `\`${key}\` is empty, or not a string.`, remedy));
    }
  }
  return { errors, warnings };
}
