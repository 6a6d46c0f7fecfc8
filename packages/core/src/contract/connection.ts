import type { FeedEvent, Topic, TopicEvent } from './feed.ts';
import type { Call } from './index.ts';

/** A line to the host, whether a socket or the desktop app's relay. */
export interface HostConnection {
  call: Call;
  /** Gives a function that stops listening. */
  onFeed(listener: (event: FeedEvent) => void): () => void;
}

export interface Watch {
  /** Settles after the first snapshot, or rejects, as for an unknown id. */
  started: Promise<void>;
  stop(): void;
}

export function watch<Watched extends Topic>(
  host: HostConnection,
  topic: Watched,
  listener: (event: TopicEvent<Watched['name']>) => void,
): Watch {
  const watchId = crypto.randomUUID();
  const stopListening = host.onFeed((event) => {
    if (event.watchId === watchId) listener(event as TopicEvent<Watched['name']>);
  });
  return {
    started: host.call('feed.watch', { watchId, topic }),
    stop() {
      stopListening();
      // A watch dies with its connection, so a failure here leaves nothing behind.
      host.call('feed.unwatch', { watchId }).catch(() => {});
    },
  };
}
