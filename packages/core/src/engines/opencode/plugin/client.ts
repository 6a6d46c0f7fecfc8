type Reply<Data = unknown> = Promise<{ data?: Data; error?: unknown }>;

/** OpenCode's SDK, bound to one directory. A call rejects only if the server could not be reached. */
export interface Client {
  session: Record<'get' | 'delete', (request: object) => Reply<{ directory: string }>>;
  path: { get(): Reply };
  instance: { dispose(): Reply };
  postSessionIdPermissionsPermissionId(request: object): Reply;
  _client: { post(request: object): Reply };
}

/** Bun's options: a connection for this request alone, and no time limit, which is what the SDK asks for too. */
const UNSHARED = { keepalive: false, timeout: false };

let isInPlace = false;

/**
 * OpenCode serves ACP by calling its own HTTP server, which closes a connection after six idle seconds. A POST that
 * meets the closing is lost: Bun does not repeat it, and OpenCode drops the error and may wait for ever.
 */
export function avoidIdleConnections(server: { serverUrl: URL }): void {
  if (isInPlace) return;
  isInPlace = true;
  globalThis.fetch = new Proxy(fetch, {
    apply(send, _this, [request, options]) {
      // The address is known only after the first directory has opened.
      const isOwn = request instanceof Request && request.url.startsWith(server.serverUrl.href);
      return send(request, isOwn ? { ...UNSHARED, ...options } : options);
    },
  });
}
