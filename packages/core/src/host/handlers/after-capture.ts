import type { Caller, Services } from '../services.ts';

type Handler = (input: { id?: string; ids?: string[] }, caller: Caller) => unknown;

/** These concern what is in the checkout already. */
const NEEDS_NO_CAPTURE = /^patches\.(undo|unpick|ledger)/;

/** Has each call first retry a failed capture of its runs, so that none answers from a patch that lacks their work. */
export function afterCapture<Group extends object>({ patches }: Services, handlers: Group): Group {
  const { failedCaptures } = patches.worktrees;
  const retrying =
    (handle: Handler): Handler =>
    async (input, caller) => {
      for (const id of input.ids ?? (input.id ? [input.id] : [])) await failedCaptures.retry(id, caller.env);
      return handle(input, caller);
    };
  return Object.fromEntries(
    Object.entries(handlers).map(([name, handle]) => [name, NEEDS_NO_CAPTURE.test(name) ? handle : retrying(handle)]),
  ) as Group;
}
