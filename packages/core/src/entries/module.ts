import { once } from 'node:events';
import { forgetElectron } from '../system/node.ts';
import { type Delivery, endedBy, NEVER_SETTLES, type ScriptEvent, scriptThrew } from '../workflows/bridge.ts';
import { runModule } from '../workflows/module/context.ts';
import { guardAgainstEndlessLoops } from '../workflows/module/watchdog.ts';

const pending = new Map<number, (delivery: Delivery | null) => void>();
const stopping = new AbortController();
let lastId = 0;
let pause: NodeJS.Immediate | undefined;

const emit = (event: ScriptEvent): void => void process.send?.(JSON.stringify(event));
const threw = (error: unknown): void => emit(endedBy(scriptThrew(String(error))));

/** A module may also wait for files or the network, so all that is known is that it has had its turn. */
function afterTurn(): void {
  // The channel keeps the process alive only while an answer is due. Then `beforeExit` means that nothing is.
  if (pending.size > 0) process.channel?.ref();
  else process.channel?.unref();
  clearImmediate(pause);
  pause = setImmediate(() => emit({ type: 'waiting' }));
}

async function call(step: object): Promise<Delivery | null> {
  if (stopping.signal.aborted) return null;
  emit({ type: 'call', id: ++lastId, step });
  const { promise, resolve } = Promise.withResolvers<Delivery | null>();
  pending.set(lastId, resolve);
  afterTurn();
  return promise;
}

forgetElectron();
guardAgainstEndlessLoops();
const [input] = await once(process, 'message');
process.on('message', (delivery: Delivery) => {
  pending.get(delivery.id)?.(delivery);
  pending.delete(delivery.id);
  afterTurn();
});
process.on('uncaughtException', threw);
process.once('beforeExit', () => emit(endedBy(NEVER_SETTLES)));
afterTurn();

const finished = runModule(input, { emit, call, signal: stopping.signal })
  .then((result) => emit({ type: 'end', result, failure: null }))
  .catch(threw);

process.on('SIGTERM', () => {
  stopping.abort();
  for (const resolve of pending.values()) resolve(null);
  void finished.then(() => process.exit());
});
