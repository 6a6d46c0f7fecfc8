import { call, desktop, onEachConnection } from '../host/bridge.ts';
import type { Incident } from '../shell.ts';
import { toasts } from '../state/toasts.ts';
import { t } from './messages.ts';

function explain(incident: Incident | 'host-replaced'): void {
  toasts.add({ id: incident, type: 'failure', title: t(incident), description: t(`${incident}-hint`), timeout: 0 });
}

/** The user should hear what went wrong, even where recovery needed nothing from them. Call it once toasts can show. */
export function explainIncidents(): () => void {
  void desktop?.takeIncidents().then((incidents) => incidents.forEach(explain));
  let lastHost: number | undefined;
  return onEachConnection(async () => {
    const host = await call('host.status', {}).catch(() => null);
    if (host && lastHost && host.startedAt !== lastHost) explain('host-replaced');
    lastHost = host?.startedAt ?? lastHost;
  });
}
