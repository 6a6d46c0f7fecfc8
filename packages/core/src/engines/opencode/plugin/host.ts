import { connect } from 'node:net';
import { openRpc } from '../../../system/rpc.ts';
import { type HostCalls, type PluginCalls, SOCKET_VARIABLE, type TurnCalls } from '../protocol.ts';
import { directoryCalls } from './directories.ts';

const served: PluginCalls = { ...directoryCalls, flush() {} };

export const host = openRpc<HostCalls>(connect(process.env[SOCKET_VARIABLE] ?? ''), served, {
  code: 'host_unavailable',
  message: 'zsw has stopped.',
  remedy: 'Stop working.',
});

/** Calls the turn that a session belongs to. */
export const ask = <Name extends keyof TurnCalls>(name: Name, ...args: Parameters<TurnCalls[Name]>) =>
  host.turn(name, ...args) as Promise<Awaited<ReturnType<TurnCalls[Name]>>>;
