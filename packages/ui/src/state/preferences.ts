import { create } from 'zustand';
import { shell } from '../host/bridge.ts';
import { applyLanguage } from '../i18n/define.ts';
import type { Preferences } from '../shell.ts';

/** Each save waits for the disk on the app's main thread, so a burst of typing or dragging is saved once. */
const SAVE_DELAY_MS = 1000;

export const usePreferences = create<Preferences>(() => ({
  theme: 'system',
  language: 'system',
  drafts: {},
  panes: {},
  diffLayout: 'unified',
  looks: {},
}));

let unsaved: Partial<Preferences> | null = null;

function save(): void {
  if (unsaved) void shell.preferences.set(unsaved);
  unsaved = null;
}

export async function loadPreferences(): Promise<void> {
  usePreferences.setState(await shell.preferences.get());
  await applyLanguage(usePreferences.getState().language);
  window.addEventListener('beforeunload', save);
}

export function setPreferences(changes: Partial<Preferences>): void {
  if (changes.language) void applyLanguage(changes.language);
  usePreferences.setState(changes);
  if (!unsaved) setTimeout(save, SAVE_DELAY_MS);
  unsaved = { ...unsaved, ...changes };
  // The shell applies the theme.
  if (changes.theme) save();
}

export const readDraft = (key: string): string | undefined => usePreferences.getState().drafts[key];

/** Without `text`, forgets the draft. */
export function setDraft(key: string, text?: string): void {
  const { [key]: _old, ...others } = usePreferences.getState().drafts;
  setPreferences({ drafts: text === undefined ? others : { ...others, [key]: text } });
}

/** Text that survives leaving the screen and quitting the app. */
export function useDraft(key: string): [string, (text: string) => void] {
  return [usePreferences(({ drafts }) => drafts[key] ?? ''), (text) => setDraft(key, text || undefined)];
}
