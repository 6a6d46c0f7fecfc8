import { existsSync } from 'node:fs';
import type { hostCalls } from '../../contract/index.ts';
import { git } from '../../system/git.ts';
import { findRepository, resolveDirectory } from '../../system/project.ts';
import { checkSetUp } from '../doctor/set-up.ts';
import { editorCommand } from '../editor.ts';
import { startSampleRuns } from '../sample/runs.ts';
import type { Handlers, Services } from '../services.ts';

export function hostHandlers(services: Services): Handlers<typeof hostCalls> {
  const { host, store, sample, doctor } = services;
  return {
    'host.hello': host.status,
    'host.status': host.status,
    'host.check': (_, { env }) => checkSetUp(services, env),

    async 'host.editor'({ path }, { env }) {
      const command = editorCommand(store, path, env);
      await services.guards.copyDependencies(path, env);
      return command;
    },

    'host.stop'({ ifIdle }) {
      const stopping = !ifIdle || (host.status().liveRuns === 0 && !services.patches.background.isBusy);
      if (stopping) host.stop();
      return { stopping };
    },

    async 'projects.inspect'({ cwd }, { env }) {
      const directory = resolveDirectory(cwd);
      const root = findRepository(directory);
      if (!root) return { root: directory, isRepository: false, branch: null };
      const branch = await git(['branch', '--show-current'], { cwd: root, env });
      return { root, isRepository: true, branch: branch.text || null };
    },

    'projects.check': ({ cwd, checkId }, caller) => doctor.check(resolveDirectory(cwd), checkId, caller),
    'projects.checkProgress': ({ checkId }) => doctor.progress(checkId),
    'projects.stopCheck': ({ checkId }) => doctor.stop(checkId),
    'projects.saveSettings': ({ cwd, settings }) => doctor.saveSettings(resolveDirectory(cwd), settings),
    'projects.recent': () => store.runs.recentProjects().filter((project) => existsSync(project)),
    'sample.locate': () => ({ project: sample.project }),
    'sample.open': async (_, { env }) => ({ project: sample.project, runIds: await startSampleRuns(services, env) }),
  };
}
