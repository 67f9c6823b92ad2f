import type { RowAddress } from '@pentapod/contracts/pages';
import type { Value } from '@pentapod/contracts/extraction';
import type { Versioned } from '../schema.ts';

/** A row that a job's `extract` rules yield. docs/reference/extraction.md describes it. */
export interface RecordDocument extends Versioned {
  run: string;
  job: string;
  /** The ids of its page, and of the entry in `urls` that the page is stored under. */
  page: string;
  urlId: string;
  url: string;
  capture: number;
  rule: string;
  /** Counts from 0 for each rule and capture. */
  row: number;
  parent: RowAddress | null;
  seed: string;
  data: Record<string, Value>;
  /** The ids of the URLs that its row links to, by which their records find their parent. */
  linkIds?: string[];
}
