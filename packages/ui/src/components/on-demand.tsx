import { CloudOff } from 'lucide-react';
import { type ComponentType, useEffect } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';
import { t } from './messages.ts';
import { Empty, Spinner } from './states.tsx';

const loaders: (() => Promise<void>)[] = [];

/** A page remembers that an import failed, so only a new page can try it again. */
function NotLoaded() {
  return (
    <Empty icon={CloudOff} title={t('notLoaded')} hint={t('notLoadedHint')}>
      <Button onClick={() => location.reload()}>{t('reload')}</Button>
    </Empty>
  );
}

/** A view whose code is kept out of the start. With React's `lazy`, its spinner would stay for 300 ms. */
export function onDemand<Props extends object>(
  importView: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  const useCode = create<{ View?: ComponentType<Props>; hasFailed?: boolean }>(() => ({}));
  const load = (): Promise<void> =>
    importView().then(
      (code) => useCode.setState({ View: code.default }),
      (error) => {
        console.error(error);
        useCode.setState({ hasFailed: true });
      },
    );
  loaders.push(load);

  // biome-ignore lint/correctness/noComponentHookFactories: this runs once for each view, as its module loads.
  return function OnDemand(props) {
    const { View, hasFailed } = useCode();
    useEffect(() => {
      if (!View) void load();
    }, [View]);
    if (View) return <View {...props} />;
    return hasFailed ? <NotLoaded /> : <Spinner />;
  };
}

/** Loads those views one at a time, and the views within them, so that a click seldom waits for code. */
export async function preloadViews(): Promise<void> {
  for (const load of loaders) await load();
}
