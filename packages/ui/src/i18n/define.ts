import { createInstance } from 'i18next';
import { create } from 'zustand';
import type { Preferences } from '../shell.ts';
import { loadHostWording, setHostWording } from './host-wording.ts';

export type Language = Exclude<Preferences['language'], 'system'>;

type Key<Messages> = {
  [Name in keyof Messages & string]: Name extends `${infer Stem}_${'one' | 'other'}` ? Stem : Name;
}[keyof Messages & string];

const i18n = createInstance();
// React escapes what it shows. With resources at hand, i18next is ready as soon as this returns.
void i18n.init({ lng: 'en', fallbackLng: 'en', resources: {}, interpolation: { escapeValue: false } });

export const currentLanguage = (): string => i18n.language;

/** Changes once the language's words are all at hand. */
export const useLanguage = create<Language>(() => 'en');

let wanted: Language;

export async function applyLanguage(preference: Preferences['language']): Promise<void> {
  const ofSystem: Language = navigator.language.startsWith('zh') ? 'zh-CN' : 'en';
  const language = preference === 'system' ? ofSystem : preference;
  wanted = language;
  const wording = await loadHostWording(language);
  if (language !== wanted) return;
  setHostWording(wording);
  void i18n.changeLanguage(language);
  document.documentElement.lang = language;
  useLanguage.setState(language, true);
}

/** Gives a screen its `t`. A key that is unknown, or that a translation lacks, fails the type check. */
export function defineMessages<English extends Record<string, string>>(
  screen: string,
  messages: { en: English } & Record<Exclude<Language, 'en'>, NoInfer<Record<Key<English>, string>>>,
): (key: Key<English>, values?: Record<string, string | number>) => string {
  for (const [language, bundle] of Object.entries(messages)) i18n.addResourceBundle(language, screen, bundle);
  return (key, values) => i18n.t(key as string, { ns: screen, count: values?.count as number, replace: values });
}
