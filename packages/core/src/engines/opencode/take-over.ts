import { addAbortListener } from 'node:events';
import type { Launch } from '../../system/node.ts';
import type { EngineEvent, Handover } from '../engine.ts';
import { PluginLink } from './plugin-link.ts';
import { Supervisor } from './supervisor.ts';

/** How to open a conversation in OpenCode's interface, where the plugin makes the checks that it makes in a turn. */
export function openInterface(file: string, handover: Handover): Launch {
  const emit = (event: EngineEvent): void => {
    if (event.type === 'usage') handover.emit(event);
  };
  const link = new PluginLink(new Supervisor({ ...handover, maxTurns: null, emit }));
  addAbortListener(handover.signal, () => link.stopListening());
  return { file, args: ['--session', handover.session], env: link.environment(handover.env) };
}
