import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createHome } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { describePackage, findPackage, findWorkflow, lintWorkflow, listWorkflows } from '../../index.ts';
import { readShellProgram } from './programs.ts';
import { PackageSource, placeIn } from './source.ts';

const HEAD = 'name: p\ndescription: d\n';
const SOUND = `${HEAD}phases:\n  - name: a\n    prompt: Go\n`;

function setUp(files, folder = 'repo/.zsw/workflows/p') {
  const home = createHome();
  onTestFinished(home.remove);
  const write = (more) =>
    home.write(Object.fromEntries(Object.entries(more).map(([path, text]) => [`${folder}/${path}`, text])));
  home.write({ 'repo/.git/HEAD': '' });
  write(files);
  const top = join(home.path, folder);
  const problems = async () =>
    (await lintWorkflow(top)).errors.map(
      ({ file, line, message, remedy }) => `${relative(top, file)}:${line} ${message} ${remedy}`,
    );
  const scope = { cwd: join(home.path, 'repo'), env: home.env, root: join(home.path, '.zsw'), plugins: [] };
  return { home, top, scope, write, problems };
}

test.for([
  [`${SOUND}    chek: x`, /^manifest.yaml:6 The key "chek" is unknown. Remove it, or use one of: name, .*check/],
  [`${SOUND}\tcheck: x`, /^manifest.yaml:6 .* Indent with spaces/],
  [`${SOUND}${' '.repeat(100_000)}? `, /^manifest.yaml:6 There are 500 blanks/],
  [`${SOUND}    for_each: x`, /^manifest.yaml:6 .* Write "forEach"/],
  [`${SOUND}    prompt: Again`, /^manifest.yaml:6 The key "prompt" is there twice/],
  [
    `${SOUND}    needs: b\n  - name: b\n    prompt: Go\n    needs:\n      - a`,
    /^manifest.yaml:10 .*cycle: a needs b needs a/,
  ],
  [`${SOUND}    needs: [c]`, /^manifest.yaml:6 There is no phase "c"/],
  [`${SOUND}  - name: A\n    prompt: Go`, /^manifest.yaml:6 Two phases have the name/],
  [`${SOUND}    output: ../x`, /^manifest.yaml:6 "..\/x" is not a name within/],
  [`${SOUND}    agent: /etc/passwd`, /^manifest.yaml:6 .* is a path/],
  [`${SOUND}    retries: many`, /^manifest.yaml:6 `phases.0.retries`: expected number/],
  [`${SOUND}knowledge:\n  - ../secret.md`, /^manifest.yaml:7 The path "..\/secret.md" leaves the package/],
  [`${SOUND}knowledge: ['..\\secret.md']`, /^manifest.yaml:6 The path .* leaves the package/],
  [`${SOUND}knowledge: gone.md`, /^manifest.yaml:6 There is no file .*p\/gone.md/],
  [`${SOUND}hooks:\n  afterRun: hooks/gone.sh`, /^manifest.yaml:7 There is no file/],
  [`${SOUND}plugins:\n  x: { command: node, args: [plugins/../../x.js] }`, /^manifest.yaml:7 .*leaves the package/],
  [`${SOUND}  - { name: b, needs: a, prompt: Go, forEach: phases.a }`, /^manifest.yaml:6 .* is not a list/],
  [
    `${SOUND}    schema: { properties: { files: {} } }\n  - { name: b, needs: a, prompt: '{{phases.a.fils}}' }`,
    /^manifest.yaml:7 "phases.a.fils" has no value here. Use phases.a, phases.a.files/,
  ],
  [`${SOUND}script: a.js`, /^manifest.yaml:6 It needs either/],
  [
    `${HEAD}phases:\n  - name: a\n    prompt: |\n      One\n      {{inputs.x}}`,
    /^manifest.yaml:7 "inputs.x" has no value/,
  ],
  [`${SOUND}  - name: b\n    prompt: See {{phases.a}}`, /^manifest.yaml:7 .*list that phase under `needs`/],
  [`${HEAD}phases:\n  - name: a\n    prompt: {{run.task}}`, /^manifest.yaml:5 .*in quotes/],
  [`${HEAD}phases:\n  - name: a\n    prompt: Do: this`, /^manifest.yaml:5 This is not YAML/],
  [`${SOUND}    schema: &s { again: *s }`, /^manifest.yaml:1 The manifest cannot be read/],
  [`${SOUND}#${'x'.repeat(140_000)}`, /longer than 128 KiB/],
  [`${HEAD}phases: ${'['.repeat(50_000)}`, /^manifest.yaml:\d/],
  ['', /`name` is missing/],
])('a bad manifest gets its line and a remedy: %#', async ([manifest, expected]) => {
  expect((await setUp({ 'manifest.yaml': manifest }).problems())[0]).toMatch(expected);
});

test('a link may stay within the package, and may not leave it or loop', async () => {
  const { top, problems } = setUp({ 'manifest.yaml': `${SOUND}knowledge: near.md`, 'real.md': 'Facts' });
  symlinkSync('real.md', join(top, 'near.md'));
  expect(await problems()).toEqual([]);
  symlinkSync('../../../../.gitconfig', join(top, 'far.md'));
  expect(await problems()).toEqual([expect.stringMatching(/^far.md:1 This link leaves the package/)]);
  symlinkSync('.', join(top, 'loop'));
  expect(await problems()).toContainEqual(expect.stringMatching(/^loop:1 This link leads to a folder that holds it/));
});

test('a script imports from its own lib/ alone', async () => {
  const { write, problems } = setUp({
    'manifest.yaml': `${HEAD}script: main.js`,
    'main.js': "import './lib/a.js'\nimport fs from 'node:fs'\nimport './other.js'",
    'lib/a.js': "\nexport * from '../../q/lib/a.js'",
    'other.js': '',
  });
  expect((await problems()).map((text) => text.match(/^\S+ "\S+" is not in/)[0].split(' ')[0])).toEqual([
    ...['lib/a.js:2', 'main.js:2', 'main.js:3'],
  ]);
  write({ 'main.js': "await import('./lib/a.js')" });
  expect(await problems()).toEqual([expect.stringMatching(/^main.js:1 A script cannot import/)]);
});

test('a package reads the same with CRLF, a byte-order mark, empty keys and other letter case', async () => {
  const manifest = `${SOUND}    check: x\nknowledge: [knowledge/notes.md]\nhooks:\n`;
  const read = async (files) => {
    const { knowledge, entryPoints, problems } = await findPackage('p', setUp(files).scope);
    return { problems, phases: entryPoints[0].phases, texts: knowledge.map(({ text }) => text) };
  };
  const clean = await read({ 'manifest.yaml': manifest, 'knowledge/notes.md': 'a\nb' });
  expect(clean).toMatchObject({ problems: [], texts: ['a\nb'] });
  const saved = `\uFEFF${manifest.replaceAll('\n', '\r\n')}`;
  expect(await read({ 'Manifest.YML': saved, 'Knowledge/Notes.md': '\uFEFFa\r\nb' })).toEqual(clean);
  const both = setUp({ 'manifest.yaml': SOUND, 'manifest.yml': SOUND });
  expect(await both.problems()).toEqual([expect.stringContaining('has manifest.yaml and manifest.yml')]);
});

test('packages and their commands are listed beside scripts, and a hidden package offers no command', async () => {
  const { home, top, scope } = setUp({
    'manifest.yaml': SOUND,
    'commands/ask.md': '---\ndescription: Asks\n---\nAnswer $ARGUMENTS, in style={{ margin: 0 }} and \\{{braces}}',
  });
  home.write({
    'repo/.zsw/workflows/helpers/x.js': '',
    'repo/.zsw/workflows/s.js': "export const meta = { name: 's', description: 'd' }",
    '.config/opencode/workflows/p/manifest.yaml': SOUND,
    '.config/opencode/workflows/p/commands/hidden.md': 'Hi',
  });
  const listed = (await listWorkflows(scope)).filter(({ source }) => source !== 'built-in');
  expect(listed.map(({ name, dialect, shadows }) => [name, dialect, shadows.length])).toEqual([
    ['p', 'package', 1],
    ['p:ask', 'package', 0],
    ['s', 'script', 0],
  ]);
  const { prompt } = (await findWorkflow(`${top}:ask`, scope)).package.entry.phases[0];
  expect(prompt.flat().join('')).toBe('Answer runtask, in style={{ margin: 0 }} and {{braces}}');
});

test('each dependency says where it resolved, or which places were searched', async () => {
  const skill = '---\ndescription: d\n---\n';
  const { home, scope } = setUp({
    'manifest.yaml': `${SOUND}    agent: explorer\nskills:\n  shared:\n    - near\n    - mine\n    - gone`,
    'skills/near/SKILL.md': skill,
  });
  home.write({ '.zsw/skills/near/SKILL.md': skill, '.zsw/skills/mine/SKILL.md': skill });
  const { dependencies, problems } = await describePackage(await findPackage('p', scope), scope);
  expect(dependencies.map(({ name, source }) => `${name} ${source}`)).toEqual([
    ...['explorer built-in', 'near local', 'mine user-zsw', 'gone null'],
  ]);
  expect(problems).toMatchObject([{ line: 11, message: expect.stringContaining(join(home.path, '.zsw/skills')) }]);
});

test('a value reaches a check as the text that it is, however the command quotes it', async () => {
  const written = `# It's a test
    printf '%s|' {{item}} "<{{item}}>" '({{item}})' "it's"{{item}} \\"{{item}} "$(printf '[%s]' {{item}})"
    cat <<END\nIt's {{item}}.\nEND\n: <<-'END'\n"\n\tEND
    : $(((1) << 2)) # "
    printf '%s|' '{{item}}' "$(printf '[%s]' '{{item}}')"`;
  const names = { inputs: [], phases: [], item: true };
  const { command, values } = readShellProgram(written, names, placeIn(''), new PackageSource('', new Map(), []));
  const text = fc.string({ unit: fc.constantFrom(...'a \'"`$(){};*\\\n') });
  const property = fc.property(text, fc.constantFrom('sh', 'bash'), (value, shell) => {
    const env = Object.fromEntries(values.map((_, index) => [`ZSW_VALUE_${index}`, value]));
    const printed = execFileSync(shell, ['-c', command], {
      env: { ...env, PATH: process.env.PATH },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    expect(printed).toBe(
      `${value}|<${value}>|(${value})|it's${value}|"${value}|[${value}]|It's ${value}.\n${value}|[${value}]|`,
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});

test('a number that is meant as text stays as it was written', async () => {
  const { scope } = setUp({
    'manifest.yaml': `${SOUND}    forEach: [3.9, 3.10]
    schema: { properties: { version: { default: 1.0, maximum: 2.0 } } }
version: 1.0
inputs: { python: { default: 3.10 }, share: { type: number, default: 0.50 } }
plugins: { desk: { command: desk, args: [--pin, 007], env: { API: 2.0 } } }`,
  });
  const { manifest, entryPoints, plugins } = await findPackage('p', scope);
  expect(manifest.version).toBe('1.0');
  expect(plugins).toMatchObject([{ words: ['desk', '--pin', '007'], env: { API: '2.0' } }]);
  expect(entryPoints[0]).toMatchObject({
    inputs: { python: { default: '3.10' }, share: { default: 0.5 } },
    phases: [{ forEach: { items: [3.9, '3.10'] }, schema: { properties: { version: { default: 1, maximum: 2 } } } }],
  });
});

test('a manifest pasted with no-break spaces is the same manifest', async () => {
  const { top, scope, problems } = setUp({ 'manifest.yaml': SOUND.replaceAll(' ', '\u00a0') });
  expect(await problems()).toEqual([]);
  expect((await findWorkflow(top, scope)).meta).toMatchObject({ name: 'p', phases: [{ title: 'a' }] });
});
