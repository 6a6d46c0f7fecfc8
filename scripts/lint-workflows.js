// A workflow has both `export` and a top-level `return`, which Biome accepts only in the front matter of an Astro file.
// So it checks copies in that form, whose line numbers are one too high.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const workflows = join(root, 'packages/core/workflows');
const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');

const copies = mkdtempSync(join(tmpdir(), 'zsw-lint-'));
for (const name of readdirSync(workflows)) {
  writeFileSync(join(copies, `${name}.astro`), `---\n${readFileSync(join(workflows, name), 'utf8')}---\n`);
}
const options = ['--error-on-warnings', '--vcs-enabled=false', `--config-path=${root}`];
process.exitCode = spawnSync(process.execPath, [biome, 'check', ...options, copies], { stdio: 'inherit' }).status ?? 1;
rmSync(copies, { recursive: true });
