import { useEffect, useState } from 'react';
import { setPreferences, usePreferences } from '../../state/preferences.ts';

const RUNS_REMEMBERED = 200;

/** The version that the user saw before `version`, if any, and a way to count from this one instead. */
export function useLastLook(id: string, version: string): [string | undefined, () => void] {
  const [look, setLook] = useState(() => usePreferences.getState().looks[id] ?? { seen: version });
  const before = version === look.seen ? look.before : look.seen;

  useEffect(() => {
    const others = Object.entries(usePreferences.getState().looks).filter(([other]) => other !== id);
    const kept = Object.fromEntries(others.slice(1 - RUNS_REMEMBERED));
    setPreferences({ looks: { ...kept, [id]: { seen: version, before } } });
  }, [id, version, before]);

  return [before, () => setLook({ seen: version })];
}
