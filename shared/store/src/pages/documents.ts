// What MongoDB holds of the pages and files that were fetched.
import type { RecordCounts } from '@pentapod/contracts/changes';
import type { FileFacts, Link, LinkMarks, Reference, RowAddress } from '@pentapod/contracts/pages';
import type { Rendering } from '@pentapod/contracts/rendering';
import type { Extraction } from '@pentapod/contracts/extraction';
import type { Versioned } from '../schema.ts';

export interface PageDocument extends Versioned, LinkMarks {
  run: string;
  job: string;
  url: string;
  capture: number;
  seed: string;
  depth: number;
  referrer: string | null;
  status: number;
  fetchedAt: Date;
  address?: string;
  /** The request's header lines, less credentials. Absent if a browser made it. */
  requestHeaders?: string;
  headers: [name: string, value: string][];
  contentType: string | null;
  /** Absent from an HTML page. */
  file?: FileFacts;
  /** Why a file of a kind that has text gives none. */
  noText?: string;
  /** `binary` for a file that is not text. */
  encoding: string;
  title: string | null;
  links: Link[];
  /** What it needs in order to be shown, if the job has `assets` or `checkLinks`. */
  assets?: Reference[];
  /** It has more links, or more assets, than the limit. */
  linksTruncated?: true;
  /** It came with a 2xx status, but says that there is no such page. */
  soft404?: true;
  /** References that are not URLs. */
  invalidLinks?: number;
  canonical?: string;
  /** It asks not to be indexed, and the job has `noindex: store`. */
  noindex?: true;
  damaged?: string;
  /** On a browser's first capture: how many further ones there are, from which attempt, and if `maxCaptures` cut them. */
  further?: { attempt: string; count: number; cut?: true | undefined };
  /** With `browser.render: auto`: whether it was rendered, and why. */
  rendering?: Rendering;
  /** For a detail view: the row that it was opened from. */
  parent?: RowAddress;
  extraction?: Extraction;
  /** If the job keeps them. */
  text?: string;
  markdown?: string;
  /** They were cut short to fit. */
  contentTruncated?: true;
  /** The URL of an earlier page that is nearly the same. */
  nearDuplicateOf?: string;
  /** In a refresh: since the page was last seen. */
  change?: 'new' | 'changed' | 'unchanged';
  /** With `changed`: how its records differ, if they do. */
  recordChanges?: RecordCounts | undefined;
  /** The server answered 304, and the body is the one stored before. */
  notModified?: true;
  contentHash: string;
  /** The run under whose name the body is stored, if a schedule's run shares it with an earlier one. */
  bodyRun?: string | undefined;
  duplicateOf: string | null;
}

/** The links of a URL that has no document in `pages`: a sitemap's, in several parts, or a noindex page's. */
export interface LinkListDocument extends Versioned, LinkMarks {
  links: string[];
  /** What a further capture needs: to be stored, and to be only checked. */
  assets?: string[];
  checks?: string[];
  /** For a schedule with a budget: the `lastmod` of each of a sitemap's `links`, or an empty text. */
  lastmods?: string[] | undefined;
  /** The entries of a sitemap index. */
  sitemaps?: string[];
}

/** What a page needs in order to be shown. It has its URL's `_id`. */
export type AssetDocument = Versioned &
  Pick<
    PageDocument,
    | 'run'
    | 'job'
    | 'url'
    | 'status'
    | 'fetchedAt'
    | 'address'
    | 'requestHeaders'
    | 'headers'
    | 'damaged'
    | 'contentHash'
    | 'bodyRun'
  > & {
    file: FileFacts;
  };

/** What a style sheet, a frame or a noindex page refers to. None of them has a document in `pages` to hold that. */
export interface ReferencesDocument extends Versioned {
  url: string;
  references: Reference[];
}

export interface BodyDocument extends Versioned {
  compression: 'zstd';
  /** All of the body. A large file has `parts` in its place, so that nobody takes a part for the whole. */
  data?: Uint8Array;
  parts?: { upload: string; count: number };
  /** Before compression. */
  size: number;
  /** The page that had it first. */
  page: string;
  url: string;
  /** So far only assets or the history have it. The first page that does takes it over, and is no duplicate. */
  ofAsset?: true;
}

export interface BodyPartDocument extends Versioned {
  /** One zstd frame. */
  data: Uint8Array;
  /** Of the whole file. Only its last part has this. */
  contentHash?: string | undefined;
}

/** Stands for a page's text. After the run, its `_id` has the page's place: when it was fetched, then its id. */
export interface SketchDocument extends Versioned {
  /** The smallest hashes of the text's phrases, ascending, as little-endian 32-bit numbers. */
  hashes: Uint8Array;
  /** The words of the headline. */
  headline: string[];
  /** A digest of the text without its headline. */
  digest: string;
}

/** The earliest pages whose sketches agree in one part. */
export interface BandDocument extends Versioned {
  places: string[];
}
