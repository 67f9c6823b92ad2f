// What it means for a known page that a refresh has not stored it.
import type { Departure } from '@pentapod/contracts/changes';
import { stateOf, type Reason } from '@pentapod/contracts/reasons';
import type { UrlDocument } from '../urls/documents.ts';

export type UrlOutcome = Pick<UrlDocument, 'reason' | 'status' | 'redirectTo'>;

/** Skips that the job did not choose. With the failures, they mean that it set out to see the page and did not. */
const CUT_SHORT: Reason[] = [
  'cancelled',
  'max-pages',
  'max-pages-per-host',
  'address-refused',
  'robots-too-complex',
  'blocked',
];

/** Undefined if the page was merely not seen. `isSamePage` tells whether a URL is the known page's. */
export function departureOf(
  { reason, status, redirectTo }: UrlOutcome,
  isSamePage: (url: string) => boolean,
): Departure | undefined {
  if (stateOf(reason) === 'failed') return status === 404 || status === 410 ? 'gone' : undefined;
  // Without a status the redirect is our own, to a mirror's first host or from HTTPS to HTTP.
  if (redirectTo && status && reason !== 'mirror' && !isSamePage(redirectTo)) return 'moved';
  return reason === 'noindex' || reason === 'robots-disallowed' ? 'withdrawn' : undefined;
}

/** Whether the job's own rules or budget left the page out. It has no reason if the job never came to its URL. */
export const wasLeftOut = (reason: Reason | undefined): boolean =>
  reason === undefined || (stateOf(reason) === 'skipped' && !CUT_SHORT.includes(reason));
