// What the usual tools keep in ignored folders.

/** At any depth. */
const INSTALLED = /(^|\/)(node_modules|site-packages)(\/|$)/;
/** These may as well hold sources that the project builds, so they count only where git ignores them by name. */
const VENDORED = /(^|\/)(vendor|Pods)$/;

/** Packages that others wrote. No build's freshness goes by them, and few of their files name the checkout. */
export const holdsPackages = (folder: string, isOutermost = false): boolean =>
  INSTALLED.test(folder) || (isOutermost && VENDORED.test(folder));

const BUILD_FOLDERS = [
  ...['bin', 'build', '.build', '_build', 'deps', 'dist', 'obj', 'out', 'target', 'vendor'],
  ...['.bundle', '.next', '.nuxt', '.pixi', '.svelte-kit', '.terraform', '.yarn'],
];
/** Virtual environments and CMake's folders may have any name. */
const MARKS = ['pyvenv.cfg', 'conda-meta', 'CMakeCache.txt'];

/** Such a folder comes along whatever its size. */
export const isKnownFolder = (name: string, has: (name: string) => boolean): boolean =>
  holdsPackages(name, true) || BUILD_FOLDERS.includes(name) || MARKS.some(has);

const ENGINE_SETTINGS = ['.claude', '.codex', '.opencode', '.pi', '.zcode', '.zsw'];
const ENGINE_FILES = ['.mcp.json', 'opencode.json', 'opencode.jsonc', 'zcode.json'];
/** Caches that hold the checkout's path in a form that cannot be rewritten, or that lead to a daemon working there. */
const BOUND_TO_CHECKOUT = ['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.gradle', '.nx'];
const LEFT_OUT = new Set([...ENGINE_SETTINGS, ...ENGINE_FILES, ...BOUND_TO_CHECKOUT, '.DS_Store']);

/** rustc discards its incremental cache in another directory, and that is often half of `target`. */
const USELESS_ELSEWHERE = /\/(debug|release)\/incremental$|\.pid$/;

export const isLeftOut = (path: string): boolean =>
  USELESS_ELSEWHERE.test(path) || path.split('/').some((name) => LEFT_OUT.has(name));

/** The files among packages that an installer writes absolute paths in. */
export const INSTALLERS_FILES = new RegExp(
  [
    // Shims, and the state of pnpm and Yarn.
    String.raw`node_modules/(\.bin/|\.)[^/]+$`,
    String.raw`node_modules/\.prisma/.+\.js$`,
    // Editable installs: setuptools, Hatch, Flit, Poetry, meson-python and scikit-build-core.
    String.raw`site-packages/([^/]+\.(pth|egg-link)|_[^/]*editable[^/]*\.py|[^/]+/direct_url\.json)$`,
  ].join('|'),
);

/** The tracked files that decide what is installed. */
export const INSTALL_INPUTS =
  /(^|\/)(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|\.pnpmfile\.[cm]js|patches\/[^/]+\.patch|(yarn|bun|uv|poetry|Pipfile)\.lock|pyproject\.toml|requirements[^/]*\.txt)$/;

/** `tsc --build` compares its time with the sources', and Vite's templates put it in node_modules/.tmp. */
export const isBuildRecord = (path: string): boolean =>
  path.endsWith('.tsbuildinfo') && /node_modules\/\.(tmp|cache)\//.test(path);

/** Whether a build may go by its time. */
export const isBuildOutput = ({ path, isInPackages }: { path: string; isInPackages: boolean }): boolean =>
  !isInPackages || isBuildRecord(path);
