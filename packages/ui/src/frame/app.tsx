import { toFailure } from '@zsw/core/contract/errors';
import { ErrorBoundary } from 'react-error-boundary';
import { onDemand } from '../components/on-demand.tsx';
import { Failed } from '../components/states.tsx';
import { useConnection } from '../host/bridge.ts';
import { useLanguage } from '../i18n/define.ts';
import { Overview } from '../screens/overview/overview.tsx';
import { type Route, useRoute } from '../state/route.ts';
import { closeOverlay, useOverlay } from './commands.ts';
import { Palette } from './palette.tsx';
import { Shortcuts } from './shortcuts.tsx';
import { Sidebar } from './sidebar.tsx';
import { StatusBar } from './status-bar.tsx';
import { Toaster } from './toaster.tsx';

// The palette is not among these: keys typed while it loaded would act on the screen behind it.
const RunScreen = onDemand(() => import('./run-screen.tsx'));
const NewRun = onDemand(() => import('../screens/new-run/new-run.tsx'));
const Review = onDemand(() => import('../screens/review/review.tsx'));
const Usage = onDemand(() => import('../screens/usage/usage.tsx'));
const History = onDemand(() => import('../screens/history/history.tsx'));
const Land = onDemand(() => import('../screens/land/land.tsx'));
const Library = onDemand(() => import('../screens/library/library.tsx'));
const Settings = onDemand(() => import('../screens/settings/settings.tsx'));
const Compare = onDemand(() => import('../screens/compare/compare.tsx'));

const SCREEN_VIEWS = {
  overview: Overview,
  'new-run': NewRun,
  review: Review,
  history: History,
  usage: Usage,
  library: Library,
  settings: Settings,
};

function Screen({ route }: { route: Route }) {
  const connection = useConnection();
  if (typeof connection === 'object') return <Failed failure={connection} />;
  if (route.name === 'run') return <RunScreen route={route} />;
  if (route.name === 'land') return <Land project={route.project} />;
  if (route.name === 'compare') return <Compare group={route.group} />;
  const View = SCREEN_VIEWS[route.name];
  return <View />;
}

export function App() {
  const route = useRoute();
  const overlay = useOverlay(({ open }) => open);
  // Drawing everything anew for a new language spares each component from subscribing to it.
  const language = useLanguage();
  return (
    <div key={language} className="isolate flex h-screen flex-col">
      <div className="flex min-h-0 flex-1">
        <Sidebar />
        <main className="flex min-w-0 flex-1 flex-col">
          <ErrorBoundary
            key={route.name === 'run' ? route.id : route.name}
            fallbackRender={({ error, resetErrorBoundary }) => (
              <Failed failure={toFailure(error)} retry={resetErrorBoundary} />
            )}
          >
            <Screen route={route} />
          </ErrorBoundary>
        </main>
      </div>
      <StatusBar />
      <Toaster />
      {overlay === 'palette' && <Palette onClose={closeOverlay} />}
      {overlay === 'shortcuts' && <Shortcuts onClose={closeOverlay} />}
    </div>
  );
}
