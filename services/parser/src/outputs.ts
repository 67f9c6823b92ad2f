// The messages that the parser sends once a page is stored.
import type { PagesStored } from '@pentapod/contracts/jobs/events';
import type { FetchedPage, FoundLinks } from '@pentapod/contracts/messages';
import { marksOf } from '@pentapod/rules/links/marks';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { FORMAT } from '@pentapod/contracts/version';
import { needsOf } from './readers/needs.ts';
import { targetsOf, type PageReading, type Unstored } from './reading.ts';
import { bytesStoredOf, bytesStoredOfAsset } from './stored-bytes.ts';

function lineageOf({ id, run, url, depth, seed, referrer, hops, score, role, nesting, status, finalUrl }: FetchedPage) {
  return { id, run, url, depth, seed, referrer, hops, score, role, nesting, status, redirectTo: finalUrl };
}

export function linksOfPage(reading: PageReading): FoundLinks {
  const { fetched, job, page, signals } = reading;
  return {
    ...lineageOf(fetched),
    ...signals,
    ...needsOf(page.assets, job.options),
    reason: page.duplicateOf === null ? 'stored' : 'duplicate',
    detail: fetched.shortfall,
    links: targetsOf(page.links),
    ...marksOf(page),
    bytesStored: bytesStoredOf(reading),
  };
}

export const linksOfUnstored = ({
  fetched,
  links = [],
  references: _references,
  stored,
  ...outcome
}: Unstored): FoundLinks => ({
  ...lineageOf(fetched),
  ...outcome,
  links,
  bytesStored: stored && bytesStoredOfAsset(stored),
});

export const storedEvents = (pages: PageDocument[]): PagesStored[] =>
  [...Map.groupBy(pages, ({ job }) => job)].map(([job, ofJob]) => ({
    v: FORMAT,
    type: 'pages.stored',
    job,
    pages: ofJob.map(({ _id, url, contentHash }) => ({ id: _id, url, contentHash })),
  }));
