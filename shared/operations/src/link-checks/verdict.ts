// What a URL's outcome says about the links to it.
import { stateOf, type Reason } from '@pentapod/contracts/reasons';
import type { UrlDocument } from '@pentapod/store/urls/documents';

export type LinkVerdict = 'works' | 'broken' | 'not-checked' | 'not-a-web-link';

const TOO_MANY_REQUESTS = 429;

/** The server gave a good answer, and it is we who could not use it. */
const ANSWERED: Reason[] = ['too-large', 'parse-error', 'step-failed'];
/** The URL itself was never asked for, or the fault may be ours. */
const UNASKED: Reason[] = [
  'robots-unreachable',
  'proxy-error',
  'headers-too-large',
  'login-failed',
  'secret-refused',
  'browser-crashed',
  'dead-letter',
];

export function linkVerdict({
  reason,
  status,
  detail,
}: Pick<UrlDocument, 'reason' | 'status' | 'detail'>): LinkVerdict {
  if (reason === 'host-down' && detail?.startsWith('robots-unreachable')) return 'not-checked';
  const state = stateOf(reason);
  if (reason === 'not-http') return 'not-a-web-link';
  if (state === 'fetched' || reason === 'mirror' || ANSWERED.includes(reason)) return 'works';
  return state === 'failed' && status !== TOO_MANY_REQUESTS && !UNASKED.includes(reason) ? 'broken' : 'not-checked';
}
