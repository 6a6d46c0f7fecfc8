import './styles.css';
import { createRoot } from 'react-dom/client';
import { ignoreComposingKeys } from './components/composition.ts';
import { preloadViews } from './components/on-demand.tsx';
import { followLandings } from './features/changes/landings.ts';
import { App } from './frame/app.tsx';
import { followCommands } from './frame/commands.ts';
import { formatCount, formatWhen } from './i18n/format.ts';
import { boardShown, followBoard } from './state/board.ts';
import { loadPreferences } from './state/preferences.ts';
import { followCatalog, followProjects, useWorkspace } from './state/workspace.ts';

followBoard();
followProjects();
// With the font at hand, the first screen is laid out once. Without a letter to go by, every alphabet would load.
const loading = Promise.all([loadPreferences(), document.fonts.load('1em "Inter Variable"', 'z')]);
// The first use of a locale reads its data, which can as well happen during that wait.
formatCount(0);
formatWhen(0);
await loading;
ignoreComposingKeys();
followCommands();
followLandings();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);

// Not awaited: a view's code can only load once this module has finished.
void boardShown().then(() => {
  useWorkspace.setState({ isSettled: true });
  followCatalog();
  void preloadViews();
});
