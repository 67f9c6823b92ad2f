// How often each rule and field matched, so that a wrong selector shows at once.
import type { FieldCount } from '@pentapod/contracts/extraction';
import { alternativesOf, ruleName, type Fields, type Rule } from '@pentapod/contracts/jobs/extract-spec';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { extractionTotals, type ExtractionTotals } from '@pentapod/store/records/totals';

export interface ExtractionReport extends Pick<ExtractionTotals, 'failures'> {
  records: number;
  rules: { rule: string; pages: number; records: number; fields: FieldCount[] }[];
}

const fieldPaths = (fields: Fields = {}, prefix = ''): string[] =>
  Object.entries(fields).flatMap(([name, field]) => [
    prefix + name,
    ...new Set(alternativesOf(field).flatMap((one) => fieldPaths(one.fields, `${prefix}${name}.`))),
  ]);

/** In the rules' own order, with zeros for what was never even tried. */
export function reportOf(rules: Rule[], totals: ExtractionTotals): ExtractionReport {
  const reports = rules.map((written, index) => {
    const rule = ruleName(written, index);
    const { pages = 0, records = 0 } = totals.rules.find((total) => total.rule === rule) ?? {};
    const fields = fieldPaths(written.fields).map((field) => {
      const count = totals.fields.find((total) => total.rule === rule && total.field === field);
      return { field, tried: count?.tried ?? 0, matched: count?.matched ?? 0, notNumbers: count?.notNumbers ?? 0 };
    });
    return { rule, pages, records, fields };
  });
  return { records: reports.reduce((sum, { records }) => sum + records, 0), rules: reports, failures: totals.failures };
}

/** Undefined for a job without rules. */
export async function extractionReport(
  store: Store,
  { run, options: { extract } }: JobDocument,
  maxTimeMS?: number,
): Promise<ExtractionReport | undefined> {
  return extract && reportOf(extract, await extractionTotals(store, run, maxTimeMS));
}
