// The kinds of row that a job can be exported as. A kind's own code is loaded only when its rows are read.
import type { ContentOptions } from '@pentapod/contracts/jobs/content-spec';
import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { PageSelection } from '@pentapod/store/results/pages';
import type { InnerNames } from '../columns.ts';
import type { ExportWarning } from '../warnings.ts';

/** What an export reads from. */
export interface Source extends PageSelection {
  store: Store;
  /** Its `extract` has only the rules that the export takes. */
  job: JobDocument;
  /** Given if only these rules' records were asked for. */
  ruleNames?: string[] | undefined;
  content: ContentOptions;
  signal?: AbortSignal | undefined;
}

export interface Wanted {
  fields: string[];
  flat: boolean;
  warn: (warning: ExportWarning) => void;
}

export interface RowKind {
  /** What one row is called. */
  noun: string;
  /** Every field, in the order in which an error lists them. */
  fields: string[];
  /** Those that are exported unless others are asked for. */
  usualFields(options: JobOptions, flat: boolean, changes?: boolean): string[];
  /** The ways of leaving rows out that apply to it. */
  filters: ('distinct' | 'changes')[];
  read(source: Source, wanted: Wanted): Promise<AsyncIterable<object>>;
  innerNames?(source: Source): Promise<InnerNames>;
}

/** Worked out from a page's body. A job's `keep` can put the last two on the page's document. */
export const CONTENT_FIELDS = [
  'description',
  'language',
  'openGraph',
  'jsonLd',
  'author',
  'published',
  'text',
  'markdown',
] as const;

export const PAGE_FIELDS = [
  'url',
  'capture',
  'seed',
  'status',
  'fetchedAt',
  'depth',
  'referrer',
  'contentType',
  'title',
  'contentHash',
  'duplicateOf',
];
const RECORD_FIELDS = ['url', 'capture', 'rule', 'row', 'parent', 'seed', 'meta', 'data'];
const RECORD_CHANGE_FIELDS = ['recordChange', 'changedFields'];
const LINK_FIELDS = ['from', 'to', 'text'];
const BROKEN_FIELDS = ['from', 'to', 'kind', 'text', 'reason', 'status'];
const URL_FIELDS = ['url', 'state', 'reason', 'status', 'redirectTo', 'depth', 'referrer'];
const CHANGE_FIELDS = ['url', 'capture', 'change', 'since', 'lastSeenAt', 'status', 'reason', 'movedTo'];
const SEED_FIELDS = ['url', 'meta', 'state', 'reason', 'finalUrl'];

const onlyIf = (condition: unknown, field: string): string[] => (condition ? [field] : []);

export const rowKinds = {
  pages: {
    noun: 'page',
    fields: [
      ...PAGE_FIELDS,
      'nearDuplicateOf',
      'change',
      'movedTo',
      'notModified',
      'id',
      'links',
      'headers',
      'html',
      ...CONTENT_FIELDS,
      'canonical',
      'nofollow',
      'noindex',
      'invalidLinks',
      'linksTruncated',
      'damaged',
      'size',
      'noText',
      'contentTruncated',
      'path',
      'soft404',
      'assets',
    ],
    usualFields: ({ nearDuplicates, refreshOf, files }) => [
      ...PAGE_FIELDS,
      ...onlyIf(files, 'size'),
      ...onlyIf(files, 'noText'),
      ...onlyIf(nearDuplicates, 'nearDuplicateOf'),
      ...onlyIf(refreshOf, 'change'),
    ],
    filters: ['distinct', 'changes'],
    async read(source, { fields, warn }) {
      const contentFields = CONTENT_FIELDS.filter((field) => fields.includes(field));
      return (await import('./pages.ts')).pageRows(source, fields, contentFields, warn);
    },
  },
  records: {
    noun: 'record',
    fields: [...RECORD_FIELDS, ...RECORD_CHANGE_FIELDS],
    usualFields: ({ extract = [] }, flat, changes) => [
      ...(flat ? ['url', ...onlyIf(extract.length > 1, 'rule'), 'meta', 'data'] : RECORD_FIELDS),
      // A spreadsheet keeps the columns of the whole export, so that the one can update the other.
      ...(changes && !flat ? RECORD_CHANGE_FIELDS : []),
    ],
    filters: ['distinct', 'changes'],
    async read(source, wanted) {
      const rows = (await import('./records.ts')).recordRows(source, wanted);
      if (!wanted.fields.some((field) => RECORD_CHANGE_FIELDS.includes(field))) return rows;
      return (await import('./record-changes.ts')).withRecordChanges(source, rows);
    },
    innerNames: async (source) => (await import('./records.ts')).recordColumns(source),
  },
  links: {
    noun: 'link',
    fields: LINK_FIELDS,
    usualFields: () => LINK_FIELDS,
    filters: ['distinct', 'changes'],
    read: async (source) => (await import('./pages.ts')).linkRows(source),
  },
  broken: {
    noun: 'broken link',
    fields: [...BROKEN_FIELDS, 'finalUrl', 'detail'],
    usualFields: () => BROKEN_FIELDS,
    filters: [],
    async read({ store, job, signal }, { warn }) {
      if (!job.options.checkLinks) warn({ type: 'links-not-checked' });
      return (await import('../../link-checks/broken-links.ts')).brokenLinks(store, job, signal);
    },
  },
  changes: {
    noun: 'change',
    fields: [...CHANGE_FIELDS, 'records'],
    usualFields: ({ extract }) => [...CHANGE_FIELDS, ...onlyIf(extract, 'records')],
    filters: ['changes'],
    read: async ({ store, job }, { fields }) =>
      (await import('../../changes/feed.ts')).changeRows(store, job, fields.includes('records')),
  },
  urls: {
    noun: 'URL',
    fields: [...URL_FIELDS, 'change', 'detail', 'attempts', 'seed', 'role', 'notCrawled'],
    usualFields: ({ refreshOf }) => [...URL_FIELDS, ...onlyIf(refreshOf, 'change')],
    filters: ['changes'],
    read: async (source, { fields }) => (await import('./urls.ts')).urlRows(source, fields),
  },
  seeds: {
    noun: 'seed',
    fields: [...SEED_FIELDS, 'detail', 'status'],
    usualFields: () => SEED_FIELDS,
    filters: [],
    read: async ({ store, run }) => (await import('./seeds.ts')).seedRows(store, run),
    innerNames: async ({ store, run }) => ({ meta: await (await import('./seeds.ts')).seedColumns(store, run) }),
  },
} satisfies Record<string, RowKind>;

export type RowKindName = keyof typeof rowKinds;
