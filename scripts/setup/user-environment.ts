import { delimiter } from 'node:path';

const SET_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/;

/** The environment as it was before `npm run` added to it, so that agents inherit none of this repository's. */
export function beforeNpm(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !SET_BY_NPM.test(name)));
  // npm always sets an editor, and this is its default.
  if (kept.EDITOR === 'vi') delete kept.EDITOR;
  // It puts each node_modules/.bin from here to the root on PATH, and after them its node-gyp.
  const folders = env.PATH?.split(delimiter) ?? [];
  const lastAdded = folders.findIndex((folder) => folder.endsWith('node-gyp-bin'));
  return { ...kept, PATH: folders.slice(lastAdded + 1).join(delimiter) };
}
