/** A project whose server shows page.txt on port 3000, with what it was started with. It echoes an upgraded connection. */
export const SITE = {
  'page.txt': 'original',
  'package.json': { scripts: { dev: 'node server.js' } },
  'server.js': `
    const page = require('node:fs').readFileSync('page.txt', 'utf8').trim();
    require('node:fs').writeFileSync('litter-' + process.pid + '.log', '');
    const serve = (type, text, port) =>
      require('node:http')
        .createServer((_, response) => response.setHeader('content-type', type).end(text))
        .on('upgrade', (_, socket) => socket.write('HTTP/1.1 101 Switching Protocols\\r\\nConnection: Upgrade\\r\\nUpgrade: echo\\r\\n\\r\\n', () => socket.pipe(socket)))
        .listen(port, 'localhost');
    if (process.argv.includes('--api')) serve('application/json', 'api', 2999);
    serve('text/html', [page, process.env.GREETING, process.env.SOURCED_TOKEN].filter(Boolean).join(' '), process.env.PORT ?? 3000);
  `,
  '.gitignore': '*.log\n',
};

/** A directive that starts a server in the background and waits until it answers. */
export const serve = (command) =>
  `«run ${command} >/dev/null 2>&1 & until curl -s localhost:3000 >/dev/null; do sleep 0.05; done»`;

export const pageAt = async (url) => (await fetch(url)).text();
