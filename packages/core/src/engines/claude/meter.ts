import type { Usage } from '../../contract/index.ts';
import { addUsage, NO_USAGE } from '../../contract/usage.ts';
import type { ModelUsage, TokenCounts } from './messages.ts';

const usageOf = (model: ModelUsage): Usage => ({
  inputTokens: model.inputTokens,
  outputTokens: model.outputTokens,
  totalTokens: model.inputTokens + model.outputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens,
  // For a model that it has no price for, Claude Code makes one up.
  cost: model.costBasis === 'unknown' ? null : model.costUSD,
});

/** Claude Code counts tokens at each model call, but gives their price only with a result. */
export class Meter {
  #atStart: TokenCounts = {};
  #unpriced = NO_USAGE;

  callBegan(counts: TokenCounts): void {
    this.#atStart = counts;
  }

  callEnded(counts: TokenCounts): Usage {
    const count = (name: keyof TokenCounts): number => counts[name] ?? this.#atStart[name] ?? 0;
    const [inputTokens, outputTokens] = [count('input_tokens'), count('output_tokens')];
    const cached = count('cache_read_input_tokens') + count('cache_creation_input_tokens');
    const usage = { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens + cached, cost: 0 };
    this.#unpriced = addUsage(this.#unpriced, usage);
    return usage;
  }

  /** The cost since the last result, with the tokens of calls that were not streamed, such as those for a summary. */
  settle(byModel: Record<string, ModelUsage> = {}): Usage | null {
    const reported = this.#unpriced;
    this.#unpriced = NO_USAGE;
    const total = Object.values(byModel).map(usageOf).reduce(addUsage, NO_USAGE);
    // After a crash there is no result, or one whose figures are zeros.
    if (total.totalTokens === 0) return reported.totalTokens > 0 ? { ...NO_USAGE, cost: null } : null;
    const rest = (name: Exclude<keyof Usage, 'cost'>): number => Math.max(total[name] - reported[name], 0);
    const tokens = { inputTokens: rest('inputTokens'), outputTokens: rest('outputTokens') };
    return { ...tokens, totalTokens: rest('totalTokens'), cost: total.cost };
  }
}
