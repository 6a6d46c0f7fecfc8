import './styles.css';
import { createRoot } from 'react-dom/client';
import { App } from './screens/frame/app.tsx';
import { followCommands } from './screens/frame/commands.ts';
import { followBoard } from './state/board.ts';
import { loadPreferences } from './state/preferences.ts';
import { followWorkspace } from './state/workspace.ts';

await loadPreferences();
followBoard();
followCommands();
followWorkspace();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
