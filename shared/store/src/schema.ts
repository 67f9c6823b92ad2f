/** What every stored document has. `v` is the format that wrote it. */
export interface Versioned {
  _id: string;
  v: number;
}

/** Serves the frontier, the counts, exports and deletion, so that a URL's writes keep up only one index beside `_id`. */
export const URLS_BY_REASON = { run: 1, reason: 1, host: 1, rank: 1 } as const;

/** Holds only the few queued URLs that are marked `urgent`. */
export const URGENT_URLS = { run: 1, host: 1, rank: 1 } as const;

/** The `_id` of a seed, scope or body. Starting with the run lets one range find or delete a whole job's. */
export const idInRun = (run: string, key: string): string => `${run}.${key}`;

export const linkListId = (run: string, urlId: string, part: number): string => idInRun(run, `${urlId}.${part}`);

export const idsOfRun = (run: string) => ({ _id: { $gte: `${run}.`, $lt: `${run}/` } });
