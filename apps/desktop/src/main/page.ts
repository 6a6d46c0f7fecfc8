import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';

const SCHEME = 'zsw';
export const PAGE_ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${PAGE_ORIGIN}/index.html`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js writes its theme into style elements.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const PAGE_FOLDER = join(dirname(createRequire(import.meta.url).resolve('@zsw/ui/package.json')), 'dist');

async function respond({ url }: Request): Promise<Response> {
  const file = join(PAGE_FOLDER, decodeURIComponent(new URL(url).pathname));
  const found = file.startsWith(PAGE_FOLDER + sep) && (await net.fetch(pathToFileURL(file).href).catch(() => null));
  const response = found ? new Response(found.body, found) : new Response('Not found', { status: 404 });
  response.headers.set('Content-Security-Policy', CONTENT_SECURITY_POLICY);
  return response;
}

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** A page loaded from `file:` could read any file. This one reaches its own folder only. */
export function servePage(): void {
  protocol.handle(SCHEME, respond);
}
