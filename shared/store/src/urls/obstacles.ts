// URLs at which a job met something that it warns of, where the URL's own document does not show that.
import { hash } from 'node:crypto';
import type { Obstacle } from '@pentapod/contracts/jobs/warnings';
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import type { ObstacleDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';

/** Of each kind, for one run. */
export const MAX_OBSTACLES = 1000;

export type NewObstacle = Omit<ObstacleDocument, '_id' | 'v'>;

/** Returns how many of them were not stored yet. */
export async function saveObstacles(store: Store, run: string, obstacles: NewObstacle[]): Promise<number> {
  const documents = obstacles.map((obstacle) => {
    const key = hash('sha256', obstacle.url, 'base64url').slice(0, 22);
    return { _id: idInRun(run, `${obstacle.kind}.${key}`), v: FORMAT, ...obstacle };
  });
  return documents.length - (await insertNew<ObstacleDocument>(store.obstacles, documents)).length;
}

export const findObstacles = (store: Store, run: string, kind: Obstacle): Promise<ObstacleDocument[]> =>
  store.obstacles
    .find({ _id: { $gt: idInRun(run, `${kind}.`), $lt: idInRun(run, `${kind}/`) } }, { limit: MAX_OBSTACLES })
    .toArray();
