import type { SettingsFile, settingsCalls } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

export function settingsHandlers({ store: { settings } }: Services): Handlers<typeof settingsCalls> {
  const current = (): SettingsFile => ({ file: settings.file, settings: settings.read() });
  return {
    'settings.get': current,
    'settings.update'(changes) {
      settings.update(changes);
      return current();
    },
  };
}
