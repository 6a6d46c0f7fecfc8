// electron-builder's configuration. It builds for this machine only, as npm has installed only this machine's binaries.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { electronFolder } from '../setup/electron.ts';
import { ROOT } from '../setup/programs.js';
import { manifestIn, withDependencies } from './libraries.ts';
import { STAGE } from './stage.ts';

interface Packed {
  appOutDir: string;
  packager: { getResourcesDir(appOutDir: string): string };
}

const { platform, arch } = process;
const { electron: _, ...libraries } = manifestIn(ROOT).dependencies ?? {};

const NEVER_RUN = ['**/*.{map,pdb,d.ts,d.mts,d.cts}', '{test,tests,__tests__}', '**/*.test.js'];
const FOR_OTHER_MACHINES = [
  `**/prebuilds/!(${platform}-${arch})`,
  `vendor/{seccomp,srt-win}/!(${arch})`,
  ...(platform === 'linux' ? [] : ['vendor/seccomp']),
  ...(platform === 'win32' ? [] : ['vendor/srt-win', 'third_party/conpty']),
];
/** These publish their TypeScript source beside what it was compiled to. */
const WITH_SOURCE = ['openai', '@anthropic-ai/sdk', 'zod'];

function library(folder: string) {
  const source = WITH_SOURCE.includes(manifestIn(folder).name) ? ['src'] : [];
  const filter = [...NEVER_RUN, ...FOR_OTHER_MACHINES, ...source].map((pattern) => `!${pattern}`);
  return { from: folder, to: join('app', relative(ROOT, folder)), filter };
}

function afterPack({ appOutDir, packager }: Packed): void {
  const resources = packager.getResourcesDir(appOutDir);
  rmSync(join(resources, 'default_app.asar'), { force: true });
  if (platform !== 'darwin') return;
  // Writing a compile cache into the bundle would break its signature, so a file takes the folder's place.
  for (const name of ['cli', 'core']) {
    const folder = join(resources, 'app/node_modules/@zsw', name, 'node_modules');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, '.cache'), '');
  }
}

const command = platform === 'win32' ? 'zsw.cmd' : 'zsw';

export default {
  appId: 'zsw.desktop',
  productName: 'zsw',
  copyright: 'Copyright (c) the zsw authors',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in.
  artifactName: 'zsw-${version}-${os}-${arch}.${ext}',
  icon: join(ROOT, 'apps/desktop/icons/icon.png'),
  directories: { output: join(ROOT, 'release') },
  electronDist: electronFolder(),
  electronVersion: readFileSync(join(electronFolder(), 'version'), 'utf8').trim(),
  electronLanguages: ['en', 'en-US', 'zh_CN', 'zh-CN'],
  // The command, the engine and the host's helpers all run on Electron as Node.
  electronFuses: {
    runAsNode: true,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },
  // The sandbox, ripgrep, OpenCode and agents' own tools read files of the app, and none of them can open an archive.
  asar: false,
  // Says that node_modules is ours to fill. The native libraries are prebuilt, and work on Electron as they are.
  beforeBuild: () => false,
  files: ['package.json', 'THIRD-PARTY-NOTICES.md'],
  extraResources: [
    { from: join(STAGE, 'node_modules'), to: 'app/node_modules' },
    ...[...withDependencies(Object.keys(libraries), ROOT)].map(library),
    { from: join(ROOT, 'scripts/installers', command), to: join('bin', command) },
    { from: join(ROOT, 'examples'), to: 'examples' },
    { from: join(ROOT, 'LICENSE'), to: 'app/LICENSE' },
  ],
  afterPack,
  publish: null,

  mac: { target: ['dmg', 'zip'], category: 'public.app-category.developer-tools' },
  win: { target: ['nsis'] },
  linux: {
    target: ['deb', 'tar.gz'],
    // `zsw` on PATH is the command.
    executableName: 'zsw-desktop',
    syncDesktopName: true,
    category: 'Development',
    maintainer: 'the zsw authors',
  },
  deb: {
    depends: [
      ...['git', 'bubblewrap', 'socat', 'nftables', 'procps', 'xdg-utils'],
      ...['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1', 'libnotify4'],
    ],
  },
};
