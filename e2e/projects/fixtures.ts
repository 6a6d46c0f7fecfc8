// A small project of each kind, installed by its real tools with no network. In each, the answer is 40 + 2: the first
// number comes from a dependency, and the second from the file `own`.
import { execFileSync } from 'node:child_process';

const manifest = (name, more = {}) => ({ name, version: '1.0.0', ...more });

function nodeWorkspace({ run, install, sibling, files }) {
  return {
    files: {
      '.gitignore': 'node_modules\n.pnp.*\n.yarn\n',
      'package.json': manifest('app', {
        private: true,
        workspaces: ['packages/*'],
        dependencies: { dep: 'file:dep.tgz', lib: sibling },
        scripts: { test: 'tool ./test.js' },
      }),
      'package/package.json': manifest('dep', { bin: { tool: 'tool.js' } }),
      'package/tool.js': '#!/usr/bin/env node\nrequire(require("path").resolve(process.argv[2]))',
      'package/index.js': 'module.exports = 40',
      'packages/lib/package.json': manifest('lib'),
      'packages/lib/index.js': 'module.exports = 2',
      'test.js': 'console.log("answer", require("dep") + require("lib"))',
      ...files,
    },
    install: `tar czf dep.tgz package; ${install}`,
    run,
    own: 'packages/lib/index.js',
  };
}

const yarn = (linker) =>
  nodeWorkspace({
    run: 'yarn test',
    install: 'yarn install',
    sibling: 'workspace:*',
    files: { '.yarnrc.yml': `nodeLinker: ${linker}\nenableTelemetry: false\n` },
  });

/** As pip leaves an editable install, since it would need the network for a build backend. */
const python = (venv, editable) => ({
  files: {
    '.gitignore': '.venv\n__pycache__\n',
    'src/lib.py': 'N = 2',
    'tool.py': 'import dep, lib; print("answer", dep.N + lib.N)',
  },
  install: `python3 -m venv --without-pip ${venv}; site=$(echo ${venv}/lib/python3*/site-packages)
    echo 'N = 40' > $site/dep.py; ${editable}
    { echo "#!$PWD/${venv}/bin/python"; cat tool.py; } > ${venv}/bin/tool; chmod +x ${venv}/bin/tool`,
  own: 'src/lib.py',
});

const FINDER = `import sys, importlib.util
MAPPING = {'lib': '$PWD/src/lib'}
class Finder:
    def find_spec(name, *_):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + '.py') if name in MAPPING else None
sys.meta_path.append(Finder)`;

const plugin = (name) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>$(ls /usr/share/maven-repo/org/apache/maven/plugins/maven-${name}-plugin | sort -V | tail -n 1)</version></plugin>`;

export const FIXTURES = {
  npm: nodeWorkspace({ run: 'npm test', install: 'npm install --offline --no-audit', sibling: '*' }),
  pnpm: nodeWorkspace({
    run: 'pnpm test',
    install: 'pnpm install --offline',
    sibling: 'workspace:*',
    files: { 'pnpm-workspace.yaml': 'packages: [packages/*]\nupdateNotifier: false\n' },
  }),
  'Yarn with node_modules': yarn('node-modules'),
  "Yarn with Plug'n'Play": yarn('pnp'),
  'an active Python environment': {
    ...python('.venv', 'echo "$PWD/src" > $site/lib.pth'),
    env: (repo, { PATH }) => ({ VIRTUAL_ENV: `${repo}/.venv`, PATH: `${repo}/.venv/bin:${PATH}` }),
    run: 'tool',
  },
  'a Python environment further down, with a finder': {
    ...python(
      'api/.venv',
      `echo "${FINDER}" > $site/__editable___lib_finder.py; echo 'import __editable___lib_finder' > $site/lib.pth`,
    ),
    run: 'api/.venv/bin/tool',
  },
  Cargo: {
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/own.rs': 'pub const N: u8 = 2;',
      'src/main.rs': 'mod own; fn main() { println!("answer {}", 40 + own::N) }',
    },
    // rustup's stand-ins would look for a toolchain in the test's home.
    env: (_, { PATH }) => ({ PATH: `${execFileSync('rustc', ['--print', 'sysroot']).toString().trim()}/bin:${PATH}` }),
    run: 'cargo run --quiet --offline',
    own: 'src/own.rs',
  },
  Go: {
    files: {
      '.gitignore': 'generated.go\n',
      'go.mod': 'module app\n\ngo 1.19\n',
      'own.go': 'package main\nconst own = 2',
      'main.go': 'package main\nfunc main() { println("answer", generated+own) }',
    },
    install: String.raw`printf 'package main\nconst generated = 40' > generated.go`,
    run: 'go run .',
    own: 'own.go',
  },
  Maven: {
    files: {
      '.gitignore': 'target\n',
      'src/main/java/Own.java': 'class Own { static int n() { return 2; } }',
      'src/main/java/App.java':
        'class App { public static void main(String[] args) { System.out.println("answer " + (40 + Own.n())); } }',
    },
    install: `echo "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <build><plugins>${plugin('compiler')}</plugins></build></project>" > pom.xml
      mkdir -p ~/.m2; cp -Rs /usr/share/maven-repo ~/.m2/repository`,
    // Java does not take its home from HOME.
    env: (_, { HOME }) => ({ MAVEN_OPTS: `-Duser.home=${HOME} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC` }),
    run: 'mvn --quiet --offline compiler:compile && java -cp target/classes App',
    own: 'src/main/java/Own.java',
  },
  make: {
    files: { '.gitignore': 'out\n', own: '2', Makefile: 'out: own\n\texpr 40 + `cat own` > out\n' },
    run: 'make -s && echo answer `cat out`',
    own: 'own',
  },
};
