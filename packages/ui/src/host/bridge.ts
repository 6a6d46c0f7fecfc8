import type { Call, Failure, FeedEvent, Topic, TopicEvent } from '@zsw/core/contract';
import { watch } from '@zsw/core/contract/connection';
import { toFailure, ZswError } from '@zsw/core/contract/errors';
import { create } from 'zustand';
import { browserShell } from '../browser/shell.ts';
import type { ConnectionState, DesktopShell, Shell } from '../shell.ts';

/** Undefined in a browser. */
export const desktop = (window as { zsw?: DesktopShell }).zsw;
export const shell: Shell = desktop ?? browserShell();

export const call: Call = async (name, input) => {
  const outcome = await shell.invoke(name, input);
  if ('failure' in outcome) throw ZswError.from(outcome.failure);
  return outcome.value;
};

export const useConnection = create<ConnectionState>(() => 'connecting');
shell.onConnection((state) => useConnection.setState(state, true));

export const isConnected = (): boolean => useConnection.getState() === 'connected';

/**
 * Runs `listener` once for each connection, and gives a function that stops this. For one that is being made, it runs
 * at once: the shell holds its calls, so they reach the host even while the page is busy.
 */
export function onEachConnection(listener: () => void): () => void {
  let isAhead = useConnection.getState() === 'connecting';
  if (typeof useConnection.getState() === 'string') listener();
  return useConnection.subscribe((state) => {
    if (state === 'connected' && !isAhead) listener();
    isAhead = false;
  });
}

// Electron copies an event into the page once for each listener, so the shell has only this one.
const feedListeners = new Set<(event: FeedEvent) => void>();
shell.onFeed((event) => {
  for (const listener of feedListeners) listener(event);
});

function onFeed(listener: (event: FeedEvent) => void): () => void {
  feedListeners.add(listener);
  return () => feedListeners.delete(listener);
}

type TopicListener<Watched extends Topic> = (event: TopicEvent<Watched['name']>) => void;

/** Watches a topic across changes of host: each connection begins with a fresh snapshot. */
export function follow<Watched extends Topic>(
  topic: Watched,
  listener: TopicListener<Watched>,
  onFailure: (failure: Failure) => void,
): () => void {
  let stopWatch = () => {};
  const stopReconnecting = onEachConnection(() => {
    stopWatch();
    let isCurrent = true;
    const { started, stop } = watch({ call, onFeed }, topic, listener);
    started.catch((error) => isCurrent && onFailure(toFailure(error)));
    stopWatch = () => {
      isCurrent = false;
      stop();
    };
  });
  return () => {
    stopReconnecting();
    stopWatch();
  };
}
