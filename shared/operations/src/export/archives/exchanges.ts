// All that an archive holds, in its order: pages and files, assets, and redirects.
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { scanAssets } from '@pentapod/store/pages/assets';
import { scanRedirects } from '@pentapod/store/results/urls';
import type { Output } from '../formats/index.ts';
import { archivedPages, isRendered } from '../rows/archived-pages.ts';
import { withBodies, type StoredBody } from '../rows/bodies.ts';
import type { Source } from '../rows/index.ts';
import { readAhead } from '../rows/streams.ts';

type Stored = Pick<
  PageDocument,
  'url' | 'status' | 'fetchedAt' | 'address' | 'requestHeaders' | 'headers' | 'damaged' | 'notModified'
>;

/** A request and its response. */
export interface Exchange extends Stored {
  /** Unique within the archive. */
  key: string;
  body: StoredBody;
  /** An earlier one with the same body. */
  original?: Pick<Exchange, 'key' | 'url' | 'fetchedAt'> | undefined;
  /** The Content-Type of a page as a browser rendered it, whose bytes no server sent. */
  renderedAs?: string | undefined;
  /** For a page or a file, which a person may want to open. */
  listed?: { title: string | null };
  /** A redirect whose own headers were not kept. */
  isReconstructed?: boolean;
}

const NOTHING = Buffer.alloc(0);
const NO_BODY: StoredBody = { size: 0, bytes: NOTHING, pieces: () => [] };
const FOUND = 302;

function redirectOf(
  { _id, url, reason, status = FOUND, redirectTo = url, response }: UrlDocument,
  startedAt: Date,
): Exchange {
  const isReconstructed = !response?.headers.length;
  return {
    ...response,
    key: `redirect ${_id}`,
    url,
    status: reason === 'redirect' && status >= 300 && status < 400 ? status : FOUND,
    fetchedAt: response ? new Date(response.fetchedAt) : startedAt,
    headers: isReconstructed ? [['Location', redirectTo]] : response.headers,
    body: NO_BODY,
    isReconstructed,
  };
}

export async function* exchangesOf(source: Source, { counted }: Output): AsyncGenerator<Exchange> {
  const { store, run, job } = source;
  for await (const { page, body, original } of counted(archivedPages(source))) {
    yield {
      ...page,
      key: page._id,
      body,
      original: original && !isRendered(job, original) ? { ...original, key: original._id } : undefined,
      renderedAs: isRendered(job, page) ? `text/html; charset=${page.encoding}` : undefined,
      listed: { title: page.title },
    };
  }
  for await (const assets of readAhead(scanAssets(store, run))) {
    for await (const [asset, body] of withBodies(source, assets)) yield { ...asset, key: `asset ${asset._id}`, body };
  }
  for await (const urls of scanRedirects(store, run)) {
    for (const url of urls) if (url.redirectTo !== url.url) yield redirectOf(url, job.startedAt ?? job.submittedAt);
  }
}
