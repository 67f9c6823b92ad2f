// The stages as their replicas describe themselves, with the queues in front of them.
import { stageNames, type StageInfo, type StageName, type SystemStatus } from '@pentapod/contracts/api/system';
import { ServerUnavailable } from '@pentapod/contracts/errors';
import { routes } from '@pentapod/runtime/amqp/routes';
import { liveReplicas } from '@pentapod/store/replicas';
import { waitsShownTo } from '../activity/waits.ts';
import { promptly } from '../broker/outages.ts';
import type { Context } from '../context.ts';
import { findBottleneck } from './bottleneck.ts';

/** A stage is running if the first of its queues has a consumer. */
const QUEUES: Record<StageName, { name: string }[]> = {
  scheduler: [routes.reports, routes.control],
  dns: [routes.visits, routes.lookups],
  fetcher: [routes.fetches, routes.browserFetches],
  parser: [routes.pages],
  'url-judge': [routes.links, routes.seeds],
};

const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

async function queuesOf(context: Context, stage: StageName): Promise<Pick<StageInfo, 'backlog' | 'consuming'>> {
  const { channel } = await context.broker();
  const queues = await promptly(Promise.all(QUEUES[stage].map(({ name }) => channel.checkQueue(name)))).catch(
    (error: unknown) => {
      throw new ServerUnavailable('RabbitMQ', error);
    },
  );
  return { backlog: sum(queues.map(({ messageCount }) => messageCount)), consuming: Boolean(queues[0]?.consumerCount) };
}

export async function systemStatus(context: Context): Promise<SystemStatus> {
  const store = await context.store();
  const [all, waits] = await Promise.all([liveReplicas(store), waitsShownTo(store, context.caller)]);

  async function describe(name: StageName): Promise<StageInfo> {
    const replicas = all
      .filter(({ stage }) => stage === name)
      .map(({ _id: id, machine, version, startedAt, itemsPerSecond, busy, memoryBytes }) => ({
        id,
        machine: context.caller.role === 'admin' ? machine : undefined,
        version,
        startedAt: startedAt.toISOString(),
        itemsPerSecond,
        busy,
        memoryBytes,
      }));
    const itemsPerSecond = sum(replicas.map((replica) => replica.itemsPerSecond));
    return { name, replicas, itemsPerSecond, ...(await queuesOf(context, name)) };
  }

  const stages = await Promise.all(stageNames.map(describe));
  return { stages, bottleneck: findBottleneck(stages), waits };
}
