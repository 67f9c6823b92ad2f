import type { Reason } from '@pentapod/contracts/reasons';
import type { Versioned } from '../schema.ts';

export type RobotsAnswer =
  | { kind: 'rules'; text: string }
  | { kind: 'redirect'; to: string }
  | { kind: 'unreachable'; reason: Reason; detail: string; failures: number };

export interface RobotsDocument extends Versioned {
  answer: RobotsAnswer;
  fetchedAt: Date;
  expiresAt: Date;
}
