import type { ModelCatalog } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import { create } from 'zustand';
import { call, isConnected, onEachConnection, shell } from '../host/bridge.ts';
import type { Loading } from '../host/use-query.ts';
import { toastFailure } from './toasts.ts';

interface Workspace {
  /** Where new runs start, and whose library is shown. */
  directory: string | null;
  sampleProject: string | null;
  catalog: Loading<ModelCatalog>;
  /** The first screen is drawn. What starts a process waits for this, so as not to take a core from it. */
  isSettled: boolean;
}

export const useWorkspace = create<Workspace>(() => ({
  directory: shell.launchDirectory,
  sampleProject: null,
  catalog: {},
  isSettled: false,
}));

export const setDirectory = (directory: string): void => useWorkspace.setState({ directory });

export async function loadCatalog(): Promise<void> {
  const catalog = await call('engines.models', {}).then(
    (data) => ({ data }),
    (error) => ({ failure: toFailure(error) }),
  );
  useWorkspace.setState({ catalog });
}

async function loadProjects(): Promise<void> {
  const [recent, sample] = await Promise.all([call('projects.recent', {}), call('sample.locate', {})]);
  useWorkspace.setState(({ directory }) => ({
    directory: directory ?? shell.launchDirectory ?? recent[0] ?? null,
    sampleProject: sample.project,
  }));
}

export function followProjects(): void {
  // A connection that fails is explained on the screen.
  onEachConnection(() => loadProjects().catch((error) => isConnected() && toastFailure(error)));
}

export function followCatalog(): void {
  onEachConnection(loadCatalog);
  // The user may have gone to a terminal to log in.
  window.addEventListener('focus', () => {
    if (!useWorkspace.getState().catalog.data?.models.length) void loadCatalog();
  });
}

export const useIsSample = (project: string | null | undefined): boolean =>
  useWorkspace(({ sampleProject }) => sampleProject !== null && sampleProject === project);

export const useHasNoModel = (): boolean => useWorkspace(({ catalog }) => catalog.data?.models.length === 0);
