import type { CallName, CallOutput, CheckedInput, Environment } from '../contract/index.ts';
import type { Store } from '../store/index.ts';

/** Who is calling. */
export interface Caller {
  env: Environment;
  /** Fires when the client hangs up. */
  signal: AbortSignal;
}

/** The host's side of a group of calls in the contract. */
export type Handlers<Calls> = {
  [Name in keyof Calls & CallName]: (
    input: CheckedInput<Name>,
    caller: Caller,
  ) => CallOutput<Name> | Promise<CallOutput<Name>>;
};

export interface Services {
  store: Store;
}
