#!/usr/bin/env node
// Any Node must be able to parse this file, so that an old one gets as far as the advice below.
// It and the bundle are CommonJS because starting the ES module loader would slow every command.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const OLDEST_NODE = 24;
const bundle = join(__dirname, '../dist/main.cjs');
const fetchedNode = join(__dirname, '../../../.toolchain/node/bin/node');

function refuse(code, cause, remedy) {
  console.error(`error: ${code}: ${cause}\nremedy: ${remedy}`);
  process.exitCode = 1;
}

function runOn(node) {
  const child = require('node:child_process').spawn(node, process.argv.slice(1), { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => {
    process.exitCode = code;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
  if (existsSync(fetchedNode) && process.execPath !== require('node:fs').realpathSync(fetchedNode)) runOn(fetchedNode);
  else {
    const cause = `zsw needs Node ${OLDEST_NODE} or later, and this is ${process.version}.`;
    refuse('node_too_old', cause, `Install Node ${OLDEST_NODE} from https://nodejs.org, or with your version manager.`);
  }
} else if (existsSync(bundle)) {
  require('node:module').enableCompileCache();
  require(bundle);
} else {
  refuse('not_built', 'zsw has not been built.', `Run \`npm run build\` in ${join(__dirname, '../../..')}.`);
}
