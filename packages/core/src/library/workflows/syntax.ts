import { type Node, type Position, type Program, parse } from 'acorn';
import type { LintProblem, WorkflowDialect } from '../../contract/index.ts';

/** A fault at one place in a workflow's source. */
export class SourceFault extends Error {
  readonly problem: LintProblem;

  constructor(problem: LintProblem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** With no node, the problem is the whole file's. */
export function problemAt(node: Node | null, message: string, remedy: string): LintProblem {
  const { line = 1, column = 0 } = node?.loc?.start ?? {};
  return { line, column: column + 1, message, remedy };
}

/** Throws a {@link SourceFault}. */
export function parseSource(text: string, dialect: WorkflowDialect): Program {
  try {
    return parse(text, {
      ecmaVersion: 'latest',
      locations: true,
      ...(dialect === 'script'
        ? { sourceType: 'module', allowReturnOutsideFunction: true }
        : { sourceType: 'commonjs' }),
    });
  } catch (error) {
    const { message, loc: { line = 1, column = 0 } = {} } = error as Error & { loc?: Position };
    throw new SourceFault({
      line,
      column: column + 1,
      message: `${message.replace(/ \(\d+:\d+\)$/, '')}.`,
      remedy: 'Correct the syntax. A workflow is plain JavaScript, without type annotations.',
    });
  }
}

/** A script's prompts may well mention `exports`, but its own `export` stops it from parsing as CommonJS. */
export function dialectOf(text: string): WorkflowDialect {
  if (!/\bexports\b/.test(text)) return 'script';
  try {
    parseSource(text, 'module');
    return 'module';
  } catch {
    return /\bexport\s+const\s+meta\b/.test(text) ? 'script' : 'module';
  }
}

/** What was thrown while reading a workflow. Anything that is no fault of its source is thrown on. */
export function problemOf(error: unknown): LintProblem {
  if (error instanceof SourceFault) return error.problem;
  if (!(error instanceof RangeError)) throw error;
  return problemAt(null, 'An expression is nested too deeply.', 'Split it into several statements.');
}
