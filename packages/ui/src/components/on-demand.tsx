import { type ComponentType, useEffect } from 'react';
import { create } from 'zustand';
import { Spinner } from './states.tsx';

const loaders: (() => Promise<void>)[] = [];

/** A view whose code is kept out of the start. With React's `lazy`, its spinner would stay for 300 ms. */
export function onDemand<Props extends object>(
  importView: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  const useCode = create<{ View?: ComponentType<Props>; error?: unknown }>(() => ({}));
  const load = (): Promise<void> =>
    importView().then(
      (code) => useCode.setState({ View: code.default }),
      (error) => useCode.setState({ error }),
    );
  loaders.push(load);

  // biome-ignore lint/correctness/noComponentHookFactories: this runs once for each view, as its module loads.
  return function OnDemand(props) {
    const { View, error } = useCode();
    useEffect(() => {
      if (!View) void load();
    }, [View]);
    if (View) return <View {...props} />;
    if (error) throw error;
    return <Spinner />;
  };
}

/** Loads those views one at a time, and the views within them, so that a click seldom waits for code. */
export async function preloadViews(): Promise<void> {
  for (const load of loaders) await load();
}
