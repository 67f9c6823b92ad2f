// Follows a job's redirects from URL to URL, as they are stored.
import { pageReasons } from '@pentapod/contracts/reasons';
import { urlId } from '@pentapod/rules/url-id';
import type { Store } from '@pentapod/store/connect';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { findUrls } from '@pentapod/store/results/urls';

/** Longer than any chain that is followed, so it only ends loops. */
const MAX_STEPS = 20;

const nextId = ({ run, reason, redirectTo }: UrlDocument): string | undefined =>
  (reason === 'redirect' || reason === 'mirror') && redirectTo ? urlId(run, new URL(redirectTo)) : undefined;

/** The id of the page that is stored for the last URL of a chain. */
export function pageIdOf(end: UrlDocument | undefined): string | undefined {
  if (end?.reason === 'reached-by-redirect' && end.storedAs) return urlId(end.run, new URL(end.storedAs));
  return end && pageReasons.includes(end.reason) ? end._id : undefined;
}

/** These URLs and all that they redirect to, by id. */
export async function loadChains(store: Store, ids: string[]): Promise<Map<string, UrlDocument>> {
  const loaded = new Map<string, UrlDocument>();
  let wanted = ids;
  for (let step = 0; wanted.length > 0 && step < MAX_STEPS; step++) {
    const found = await findUrls(store, wanted);
    for (const url of found) loaded.set(url._id, url);
    wanted = found.flatMap((url) => nextId(url) ?? []).filter((id) => !loaded.has(id));
  }
  return loaded;
}

/** `isCut` if the last URL redirects to one that has no document. Otherwise, if it still redirects, it is in a loop. */
export function endOfChain(
  urls: Map<string, UrlDocument>,
  id: string,
): { end: UrlDocument; isCut: boolean } | undefined {
  let end = urls.get(id);
  for (let step = 0; end && step < MAX_STEPS; step++) {
    const next = nextId(end);
    if (next === undefined) break;
    if (!urls.has(next)) return { end, isCut: true };
    end = urls.get(next);
  }
  return end && { end, isCut: false };
}
