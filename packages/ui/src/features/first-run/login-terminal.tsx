import type { Failure, Login } from '@zsw/core/contract';
import { LOGIN_CONSOLE } from '@zsw/core/contract/choices';
import { toFailure } from '@zsw/core/contract/errors';
import { useEffect, useEffectEvent, useState } from 'react';
import { Button } from '../../components/button.tsx';
import { FailureNote } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { attempt } from '../../state/toasts.ts';
import { useTerminal } from '../terminal/use-terminal.ts';
import { t } from './messages.ts';

interface LoginTerminalProps {
  login: Login;
  onLoggedIn(): void;
  onClose(): void;
}

/** `zsw login`, which asks different things for each provider. It ends when this leaves the screen. */
export default function LoginTerminal({ login, onLoggedIn, onClose }: LoginTerminalProps) {
  const { element, size } = useTerminal(LOGIN_CONSOLE, true);
  const [hasEnded, setEnded] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const logIn = useEffectEvent(async () => {
    if (size && (await call('console.logIn', { ...login, ...size })).loggedIn) onLoggedIn();
  });

  const isMeasured = size !== undefined;
  useEffect(() => {
    if (!isMeasured) return;
    logIn()
      .catch((error) => setFailure(toFailure(error)))
      .finally(() => setEnded(true));
    return () => void attempt(() => call('console.cancelLogin', {}));
  }, [isMeasured]);

  return (
    <section aria-label={t('signIn')} className="flex flex-col gap-3">
      <div className="relative h-96 rounded-md border bg-canvas">
        <div ref={element} className="absolute inset-y-2 right-0 left-3 [&_.xterm-viewport]:bg-transparent!" />
      </div>
      <FailureNote failure={failure} />
      <div className="flex items-center gap-3">
        <p role="status" className={hasEnded ? 'flex-1 text-bad' : 'flex-1 text-dim'}>
          {t(hasEnded ? 'loginFailed' : 'loginHint')}
        </p>
        <Button onClick={onClose}>{t(hasEnded ? 'back' : 'cancel')}</Button>
      </div>
    </section>
  );
}
