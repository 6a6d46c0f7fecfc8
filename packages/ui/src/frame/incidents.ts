import { call, desktop, onEachConnection } from '../host/bridge.ts';
import type { Incident } from '../shell.ts';
import { toasts } from '../state/toasts.ts';
import { t } from './messages.ts';

function explain(incident: Incident | 'host-replaced'): void {
  toasts.add({ id: incident, type: 'failure', title: t(incident), description: t(`${incident}-hint`), timeout: 0 });
}

/** Recovery needs nothing from the user, who should still hear that something died. Call it once toasts can show. */
export function explainIncidents(): () => void {
  void desktop?.takeIncident().then((incident) => incident && explain(incident));
  let lastHost: number | undefined;
  return onEachConnection(async () => {
    const host = await call('host.status', {}).catch(() => null);
    if (host && lastHost && host.startedAt !== lastHost) explain('host-replaced');
    lastHost = host?.startedAt ?? lastHost;
  });
}
