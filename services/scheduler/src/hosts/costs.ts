import type { Connections } from '@pentapod/contracts/messages';
import type { HostCosts } from '@pentapod/store/visits/documents';
import { MAX_VISIT_URLS } from './politeness.ts';

const smoothed = (estimate: number, measured: number | undefined): number =>
  measured === undefined ? estimate : 0.95 * estimate + 0.05 * measured;

/** The first times measured stand as they are. Until it has served a page, a host costs what its requests took. */
export function costsAfter(costs: HostCosts | undefined, seen: Connections, meanMs: number): HostCosts {
  const { connectMs, firstResponseMs, laterResponseMs } = seen;
  const answered = firstResponseMs !== undefined || laterResponseMs !== undefined;
  const neverTimed = !costs || costs.guessed;
  const known = neverTimed && answered ? undefined : costs;
  const before = known ?? {
    connectMs: connectMs ?? costs?.connectMs ?? 0,
    responseMs: firstResponseMs ?? laterResponseMs ?? meanMs,
    reuseSaving: 1,
  };
  // Without a new connection to compare with, a reused one's time can only be put down to the host itself.
  const freshMs = firstResponseMs ?? (laterResponseMs === undefined ? undefined : laterResponseMs * before.reuseSaving);
  const saving = firstResponseMs && laterResponseMs ? firstResponseMs / laterResponseMs : undefined;
  return {
    connectMs: smoothed(before.connectMs, connectMs),
    responseMs: smoothed(before.responseMs, answered ? freshMs : meanMs),
    reuseSaving: smoothed(before.reuseSaving, saving),
    allowedRequests: seen.allowedRequests ?? costs?.allowedRequests,
    ...(neverTimed && !answered && { guessed: true }),
  };
}

/** The most URLs that one connection is expected to carry. */
export const requestsPerConnection = (costs: HostCosts | undefined): number =>
  Math.min(MAX_VISIT_URLS, costs?.allowedRequests ?? Infinity);

/** How long a visit for this many URLs should take. */
export const visitTimeMs = ({ connectMs, responseMs, reuseSaving }: HostCosts, urls: number, delayMs: number): number =>
  Math.max(1, 2 * connectMs + (urls * responseMs) / reuseSaving + urls * delayMs);
