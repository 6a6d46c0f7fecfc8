import type { Topic, TopicEvent } from '@zsw/core/contract';
import { useEffect, useState } from 'react';
import { follow } from './bridge.ts';
import type { Loading } from './use-query.ts';

type RunTopic = Extract<Topic, { id: string }>['name'];

/** Folds a run's topic into a value. Give the component a `key` of the id, and a `reduce` that never changes. */
export function useTopic<Name extends RunTopic, Data>(
  name: Name,
  id: string,
  reduce: (data: Data | undefined, event: TopicEvent<Name>) => Data,
): Loading<Data> & { update(change: (data: Data) => Data): void } {
  const [state, setState] = useState<Loading<Data>>({});
  useEffect(
    () =>
      follow(
        { name, id },
        (event) => setState(({ data }) => ({ data: reduce(data, event) })),
        (failure) => setState({ failure }),
      ),
    [name, id, reduce],
  );
  return { ...state, update: (change) => setState((old) => (old.data ? { data: change(old.data) } : old)) };
}
