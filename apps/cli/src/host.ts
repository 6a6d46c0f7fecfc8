import { type Client, connect } from '@zsw/core/client';
import type { Call, Environment } from '@zsw/core/contract';

export const environment = process.env as Environment;

let connection: Promise<Client> | undefined;

/** Connects on first use, starting a host if none is running, so that a usage error starts nothing. */
export function host(): Promise<Client> {
  connection ??= connect(environment);
  return connection;
}

export const call: Call = async (name, input) => (await host()).call(name, input);

/** For when the host has gone. The next call starts another. */
export function forgetHost(): void {
  connection = undefined;
}

export async function disconnect(): Promise<void> {
  const client = await connection?.catch(() => null);
  client?.close();
}
