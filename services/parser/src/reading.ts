// What passes along the pipeline: an answer goes into a reader, and a reading comes out.
import type { FetchedPage, FoundLinks } from '@pentapod/contracts/messages';
import type { Link, LinkMarks, Reference } from '@pentapod/contracts/pages';
import type { Document } from '@pentapod/documents/document';
import type { Outcome } from '@pentapod/documents/extract/apply-rules';
import type { Sketch } from '@pentapod/documents/near-duplicates/sketch';
import type { Store } from '@pentapod/store/connect';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { Sighting } from '@pentapod/store/history/history';
import type { LiveRun } from '@pentapod/store/jobs/live-runs';
import type { NewAsset } from '@pentapod/store/pages/assets';
import type { NewBody } from '@pentapod/store/pages/bodies';
import type { PdfProcess } from './readers/pdf/process.ts';

export interface ParserContext {
  store: Store;
  /** The name by which a page can address this crawler. */
  crawler: string;
  pdfs: PdfProcess;
  liveRun: (run: string) => Promise<LiveRun | undefined>;
}

/** One response, while it is being read. */
export interface Answer {
  fetched: FetchedPage;
  job: LiveRun;
  /** A large file's has no bytes until its reader has loaded them. */
  document: Document;
  /** In a refresh: how the page was last seen. */
  previous?: Sighting | null;
}

/** What url-judge needs to know of a page beside its links, for traps, topics, mirrors and warnings. */
export type Signals = Pick<FoundLinks, 'shape' | 'relevance' | 'home' | 'obstacle'>;

export type Needs = Pick<FoundLinks, 'assets' | 'checks'>;

/** An answer that becomes a row of `pages`. */
export interface PageReading {
  fetched: FetchedPage;
  job: LiveRun;
  page: PageDocument;
  body: NewBody;
  signals: Signals;
  /** What steps have worked out from the document, to be stored after the page. */
  sketch?: Sketch | undefined;
  records?: Outcome | undefined;
  /** The URL had a page already. That one stands, and is now `page`. */
  repeated?: boolean;
}

/** An answer that gets no row in `pages`. */
export interface Unstored extends Omit<Signals, 'home'>, LinkMarks, Needs {
  fetched: FetchedPage;
  reason:
    | 'asset'
    | 'checked'
    | 'soft-404'
    | 'noindex'
    | 'sitemap'
    | 'not-html'
    | 'parse-error'
    | 'too-large'
    | 'bad-response';
  detail?: string;
  links?: string[];
  /** With the reason `asset`, or `noindex` if another page needs it. */
  stored?: NewAsset;
  /** To be kept, so that a link check can tell who holds a bad one. */
  references?: Reference[];
  /** How many parts a sitemap's URLs were stored in. */
  lists?: number;
}

export type Reading = PageReading | Unstored;

/** Something that a job may want done with each page that it stores. */
export interface Step {
  /** Runs while the page's document is at hand, and adds to the reading or its page. */
  beforeSave(reading: PageReading, answer: Answer, store: Store): void | Promise<void>;
  /** Runs in its place for a `noindex` page, whose links are followed although it is not stored. */
  onNoindex?(reading: Unstored, answer: Answer): void;
  /** Runs once one job's pages are stored, and before their links are sent on. It may be run twice. */
  afterSave?(readings: PageReading[], job: LiveRun, store: Store): Promise<void>;
}

export const targetsOf = (links: Link[]): string[] => [...new Set(links.map(({ url }) => url))];
