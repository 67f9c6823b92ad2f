import { Conflict } from '@pentapod/contracts/errors';
import type { Rule } from '@pentapod/contracts/jobs/extract-spec';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { JobRequest } from '../jobs/find.ts';

export interface RulesRequest extends JobRequest {
  /** Checked by the job's schema. By default the job's own. */
  rules?: Rule[] | undefined;
}

export function rulesFor({ _id: id, options }: JobDocument, given?: Rule[]): Rule[] {
  const rules = given ?? options.extract;
  if (!rules) throw new Conflict(`job ${id} has no extract rules`, { code: 'no-rules' });
  return rules;
}
