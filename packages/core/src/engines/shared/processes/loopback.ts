import type { Environment } from '../../../contract/index.ts';

/** The token travels in the environment, since other users can read a command line. */
export const TOKEN_VARIABLE = 'ZSW_GATE_TOKEN';

/** For a program that calls a loopback port, which it must not do through a proxy. */
export function withDirectLoopback(env: Environment): Environment {
  const direct = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join();
  return { ...env, NO_PROXY: direct, no_proxy: direct };
}

/** For an engine's interface that reaches zsw on a loopback port. */
export const withLoopbackToken = (env: Environment, token: string): Environment => ({
  ...withDirectLoopback(env),
  [TOKEN_VARIABLE]: token,
});
