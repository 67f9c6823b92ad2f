// Tries rules on one stored page, and stores nothing.
import { Invalid, NotFound } from '@pentapod/contracts/errors';
import type { Extraction } from '@pentapod/contracts/extraction';
import { urlId } from '@pentapod/rules/url-id';
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import { readSeedUrl } from '@pentapod/rules/intake/seeds';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { RecordDocument } from '@pentapod/store/records/documents';
import { extractPages, taskOf } from '@pentapod/store/records/page-records';
import { findCaptures } from '@pentapod/store/results/pages';
import { findUrl } from '@pentapod/store/results/urls';
import type { Context, Options } from '../context.ts';
import { requestedJob } from '../jobs/find.ts';
import { reportOf, type ExtractionReport } from './report.ts';
import { rulesFor, type RulesRequest } from './rules.ts';

/** Longer than any chain of redirects that is followed. */
const MAX_STEPS = 20;

export interface CaptureRecords {
  records: Pick<RecordDocument, 'url' | 'capture' | 'rule' | 'row' | 'parent' | 'data'>[];
  report: ExtractionReport;
  /** Why there are no records, if a limit was passed or the page could not be read. */
  failure: Pick<Extraction, 'reason' | 'detail'> | undefined;
}

/** Every capture of the page that the URL led to. */
export async function storedCaptures(
  store: Store,
  { _id: id, run, options }: JobDocument,
  given: string,
): Promise<PageDocument[]> {
  const asked = readSeedUrl(given, { routes: followsRoutes(options) });
  if (!asked.usable) throw new Invalid(`${JSON.stringify(given)} ${asked.detail}`);
  let reason = 'never-seen';
  for (let [step, url]: [number, string | undefined] = [0, asked.url]; url && step < MAX_STEPS; step++) {
    const _id = urlId(run, new URL(url));
    const captures = await findCaptures(store, _id);
    if (captures.length > 0) return captures;
    const entry = await findUrl(store, _id);
    reason = entry?.reason ?? reason;
    url = entry?.storedAs ?? entry?.redirectTo;
  }
  throw new NotFound(`job ${id} has no stored page for ${asked.url} (${reason})`, { code: 'no-page' });
}

/** Yields once for each capture of the page. Only a browser makes more than one. */
export async function* extractPage(
  context: Context,
  request: RulesRequest & { url: string },
  { signal }: Options = {},
): AsyncGenerator<CaptureRecords> {
  const { store, job } = await requestedJob(context, request);
  const rules = rulesFor(job, request.rules);
  const pages = (await storedCaptures(store, job, request.url)).map((page) => ({ page }));
  const task = taskOf(job.run, rules, job.options.maxDepth);
  for await (const { records, extraction } of extractPages(store, task, pages)) {
    signal?.throwIfAborted();
    const { reason, detail } = extraction;
    yield {
      records: records.map(({ url, capture, rule, row, parent, data }) => ({ url, capture, rule, row, parent, data })),
      report: reportOf(rules, {
        rules: extraction.rules.map(({ rule, records: count }) => ({ rule, pages: 1, records: count })),
        fields: extraction.rules.flatMap(({ rule, fields }) => fields.map((count) => ({ rule, ...count }))),
        failures: [],
      }),
      failure: reason && { reason, detail },
    };
  }
}
