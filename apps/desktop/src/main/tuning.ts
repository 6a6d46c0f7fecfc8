import { setFlagsFromString } from 'node:v8';
import { app, Menu } from 'electron';

/** A new heap starts with so little room for young objects that loading our code would collect it again and again. */
const ROOMY_HEAP = '--min-semi-space-size=8';

/** Chromium keeps only a switch's last value, and the user may have given one. */
function extendSwitch(name: string, separator: string, value: string): void {
  const given = app.commandLine.getSwitchValue(name);
  app.commandLine.appendSwitch(name, given ? value + separator + given : value);
}

/** Spares a launch work that it does not need. Call it before the app is ready, and before any thread starts. */
export function tuneLaunch(): void {
  // For the host's thread, and for the page.
  setFlagsFromString(ROOMY_HEAP);
  extendSwitch('js-flags', ' ', ROOMY_HEAP);
  // The page may use no network, so a process for it would stand idle.
  extendSwitch('enable-features', ',', 'NetworkServiceInProcess2');
  // Or Electron builds a default one first.
  Menu.setApplicationMenu(null);
}
