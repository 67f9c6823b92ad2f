// One server on loopback that answers for any number of hosts: every name under .localhost leads to it without DNS.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { scratchFolder } from '../machine/scratch.ts';

/** The names stand for hosts on addresses of their own, so the one that they share must not hold them back. */
export const UNCROWDED = { settings: { PENTAPOD_IP_CONCURRENCY: '65536' } };

/** The one path that no host has. */
export const MISSING_PATH = '/missing';

export interface NameWeb extends Disposable {
  urlOf(host: number, page: number): string;
  /** Writes a seed file of `pages` URLs on each of `hosts` hosts. */
  seedFile(hosts: number, pages: number): string;
}

export async function serveNames(
  robotsTxt: string,
  { name = 'site', onRequest = (): unknown => undefined } = {},
): Promise<NameWeb> {
  const server = createServer(({ url, headers }, response) => {
    onRequest();
    if (url === '/robots.txt') response.end(robotsTxt);
    else if (url === MISSING_PATH) response.writeHead(404).end();
    else response.setHeader('content-type', 'text/html').end(`<!doctype html><title>${headers.host}${url}</title>`);
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;
  const folder = scratchFolder();
  const urlOf = (host: number, page: number) => `http://${name}${host}.localhost:${port}/articles/${page}.html`;
  return {
    urlOf,
    seedFile(hosts, pages) {
      const urls = Array.from({ length: hosts * pages }, (_, n) => urlOf(Math.floor(n / pages), n % pages));
      writeFileSync(`${folder.path}/seeds.txt`, urls.join('\n'));
      return `${folder.path}/seeds.txt`;
    },
    [Symbol.dispose]() {
      server.close().closeAllConnections();
      folder[Symbol.dispose]();
    },
  };
}
