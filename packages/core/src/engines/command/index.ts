import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ZswError } from '../../contract/index.ts';
import { replaceFile } from '../../system/files.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import { BARE } from '../shared/capabilities.ts';
import { OWN_MODEL } from '../shared/models/names.ts';
import { DefinedEngine } from '../shared/sandboxed/defined-engine.ts';
import { exitFailure, plainText } from '../shared/sandboxed/terminal-output.ts';
import { needsOf, promptWithInstructions, runWhole, type Starter } from '../shared/sandboxed/whole-engine.ts';
import { asPlainPrompt } from '../shared/turns/plain-prompt.ts';

const MAX_OUTPUT_LENGTH = 8_000_000;
const PLACEHOLDER = /\{(prompt|promptFile|model|cwd)\}/g;

const flooded = (id: string): ZswError =>
  new ZswError(
    'limit_exceeded',
    `${id} was stopped after printing ${MAX_OUTPUT_LENGTH} characters.`,
    `Make engines.${id}.command print only its answer.`,
  );

/** Any program, started from `engines.<id>.command` on a terminal. What it prints is its answer. */
export class CommandEngine extends DefinedEngine {
  readonly capabilities = BARE;

  override async resolveModel(name: string | null): Promise<string> {
    const model = await super.resolveModel(name);
    const takesModel = this.args.some((word) => word.includes('{model}'));
    if (takesModel === (model !== OWN_MODEL)) return model;
    const key = `engines.${this.id}`;
    throw takesModel
      ? new ZswError('no_model', `${key}.command needs a model.`, `Give --model, or set ${key}.model.`)
      : new ZswError('model_not_found', `${this.id} cannot be told to use ${model}.`, `Add {model} to ${key}.command.`);
  }

  startTurn(turn: Turn): RunningTurn {
    const flood = new AbortController();
    let output = '';
    const show = (text: string): void => {
      if (output.length > MAX_OUTPUT_LENGTH) flood.abort();
      if (flood.signal.aborted) return;
      output += text;
      turn.emit({ type: 'terminal', text });
    };

    const work = async (start: Starter): Promise<TurnOutcome> => {
      const exitCode = await this.#run(turn, start, show);
      const text = plainText(output);
      if (text) turn.emit({ type: 'text', delta: text });
      if (exitCode !== 0) return { text, failure: exitFailure(this.id, exitCode, text, turn) };
      // Until now the prompt stays in the inbox, since a next attempt would know nothing of it.
      turn.emit({ type: 'session', session: '' });
      return { text, failure: null };
    };
    const running = runWhole({ ...turn, signal: AbortSignal.any([turn.signal, flood.signal]) }, work, () =>
      plainText(output),
    );
    const outcome = running.outcome.then((ended) =>
      flood.signal.aborted ? { text: '', failure: flooded(this.id) } : ended,
    );
    return { ...running, outcome };
  }

  async #run(turn: Turn, start: Starter, show: (text: string) => void): Promise<number> {
    const { cwd, model, env, stateDir } = turn;
    const prompt = promptWithInstructions(turn);
    const promptFile = join(stateDir, 'prompt.md');
    const values: Record<string, string> = { prompt: asPlainPrompt(prompt), promptFile, model, cwd };
    const args = this.args.map((word) => word.replace(PLACEHOLDER, (_placeholder, name) => values[name] ?? ''));
    const launch = { file: this.program.require(env, cwd), args, env: {} };
    replaceFile(promptFile, prompt);
    return start.onTerminal(launch, needsOf(this.settings()), show).finally(() => rmSync(promptFile, { force: true }));
  }
}
