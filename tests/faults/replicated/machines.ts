// Each machine runs a node of the broker's cluster and a member of the replica set, with their default timings.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startChild, type Child } from '@pentapod/cli/local-stack/child';
import { installServers } from '@pentapod/cli/local-stack/servers/install';
import {
  nodeArguments,
  nodeEnvironment,
  nodeName,
  writeNodeFiles,
} from '@pentapod/cli/local-stack/servers/rabbitmq-node';
import { createStore } from '@pentapod/store/connect';
import { until, type Env } from '../../support/processes.ts';
import { withBroker } from '../jobs.ts';
import { serviceReplicas } from '../replicas.ts';
import { onServer } from '../sharded-mongodb.ts';
import { buildNetwork, MACHINES, type Machine } from './network.ts';

const [AMQP_PORT, EPMD_PORT, ERLANG_PORT, MONGODB_PORT] = [5672, 4369, 25_672, 27_017];
const FORMING_MS = 180_000;

const brokerName = ({ name }: Machine) => `rabbit@${name}`;
const memberOf = ({ address }: Machine) => `${address}:${MONGODB_PORT}`;

const brokerNames = `[${MACHINES.map((machine) => `'${brokerName(machine)}'`).join(', ')}]`;

// The nodes that a broker misses, and the queues whose replica on it is behind. A replica that was frozen may stay
// behind for two minutes, and may pass no question on to its leader, so the leader is asked directly.
const MISSING_NODES_AND_QUEUES = `(${brokerNames} -- rabbit_nodes:list_running()) ++
  [{Name, Behind} || Queue <- rabbit_amqqueue:list(), {Name, _} <- [amqqueue:get_pid(Queue)],
    Behind <- [catch begin
      {ok, #{leader_id := Leader}, _} = ra:member_overview({Name, node()}, 1000),
      {ok, [_, _, _], Leader} = ra:members(Leader, 1000),
      #{commit_index := Committed} = ra:key_metrics(Leader),
      #{last_applied := Applied} = ra:key_metrics({Name, node()}),
      max(0, Committed - Applied)
    end], Behind =/= 0]`;

const brokerConfiguration = (password: string) => `[{rabbit, [
  {default_user, <<"pentapod">>}, {default_pass, <<"${password}">>},
  {cluster_nodes, {${brokerNames}, disc}}
]}].
`;

const erlangHosts = MACHINES.map(({ name, address }) => `{host, {${address.replaceAll('.', ',')}}, ["${name}"]}.\n`);

async function listens({ address }: Machine, port: number): Promise<boolean> {
  const socket = connect(port, address);
  const connected = once(socket, 'connect').then(Boolean, () => false);
  return connected.finally(() => socket.destroy());
}

export async function startReplicated(dir: string, settings: Env, main?: string) {
  const programs = await installServers();
  const removeNetwork = buildNetwork();
  const secret = randomBytes(12).toString('hex');
  const running = new Map<Machine, Child[]>();
  const pids = new Set<number>();
  process.once('exit', () => pids.forEach((pid) => process.kill(pid, 'SIGKILL')));

  async function run(machine: Machine, name: string, command: string[], env: NodeJS.ProcessEnv, port: number) {
    const child = await startChild({
      name: `${name} on ${machine.name}`,
      command: 'ip',
      args: ['netns', 'exec', machine.name, ...command],
      cwd: join(dir, machine.name),
      env: { ...env, PATH: `${env.PATH ?? ''}:${process.env.PATH}` },
      log: join(dir, `${machine.name}-${name}.log`),
      isReady: () => listens(machine, port),
      onSpawn: (pid) => pids.add(pid),
    });
    void child.exited.then(() => pids.delete(child.pid));
    return child;
  }

  function startBroker(machine: Machine) {
    const node = { dir: join(dir, machine.name), programs, distributionPort: ERLANG_PORT };
    writeNodeFiles(node, { password: secret, port: AMQP_PORT });
    writeFileSync(join(node.dir, 'rabbitmq.config'), brokerConfiguration(secret));
    writeFileSync(join(node.dir, 'inetrc'), `${erlangHosts.join('')}{lookup, [file]}.\n`);
    writeFileSync(join(node.dir, '.erlang.cookie'), secret, { mode: 0o600 });
    const env = {
      ...nodeEnvironment(node),
      ERL_AFLAGS: '-start_epmd false',
      RABBITMQ_NODENAME: brokerName(machine),
    };
    const args = nodeArguments.map((argument) => (argument === nodeName ? brokerName(machine) : argument));
    // As docs/reference/deployment.md asks of a cluster. These nodes are named before their configuration is read.
    args.push('-kernel', 'net_ticktime', '15');
    for (const end of ['min', 'max']) args.push('-kernel', `inet_dist_listen_${end}`, String(ERLANG_PORT));
    return run(machine, 'rabbitmq', [join(programs, 'lib/erlang/bin/erl'), ...args], env, AMQP_PORT);
  }

  function startMember(machine: Machine) {
    const data = join(dir, machine.name, 'mongodb');
    mkdirSync(data, { recursive: true });
    const args = [`--dbpath=${data}`, '--replSet=set', '--bind_ip_all', '--nounixsocket', '--quiet'];
    const command = [join(programs, 'bin/mongod'), ...args, '--wiredTigerCacheSizeGB=0.25'];
    return run(machine, 'mongodb', command, { LC_ALL: 'C' }, MONGODB_PORT);
  }

  async function boot(machine: Machine): Promise<void> {
    mkdirSync(join(dir, machine.name), { recursive: true });
    const epmd = await run(machine, 'epmd', [join(programs, 'lib/erlang/bin/epmd')], {}, EPMD_PORT);
    running.set(machine, [epmd, ...(await Promise.all([startMember(machine), startBroker(machine)]))]);
  }

  async function signal(machine: Machine, name: NodeJS.Signals): Promise<void> {
    const children = (running.get(machine) ?? []).filter(({ pid }) => pids.has(pid));
    for (const { pid } of children) process.kill(pid, name);
    if (name === 'SIGKILL') await Promise.all(children.map(({ exited }) => exited));
  }

  /** What an Erlang expression gives on the machine's broker, or why it gave nothing. */
  async function evaluate({ address }: Machine, expression: string): Promise<string> {
    const caller = `caller${randomBytes(6).toString('hex')}`;
    const args = ['-address', `${address}:${ERLANG_PORT}`, '-c', secret, '-h', caller, '-e'];
    const call = promisify(execFile)(join(programs, 'lib/erlang/bin/erl_call'), args, { timeout: 20_000 });
    call.child.stdin?.on('error', () => {}).end(`${expression}.\n`);
    return call.then(({ stdout }) => stdout.trim(), String);
  }

  async function untilBrokerIsWhole(machine: Machine): Promise<void> {
    let missing = '';
    const isWhole = async () => (missing = await evaluate(machine, MISSING_NODES_AND_QUEUES)) === '{ok, []}';
    await until(`${machine.name} has caught up with each queue`, isWhole, FORMING_MS).catch((error) => {
      throw new Error(`${error.message}. It lacks ${missing}`);
    });
  }

  async function setIsWhole(machine: Machine): Promise<boolean> {
    const status = onServer(memberOf(machine), (client) => client.db('admin').command({ replSetGetStatus: 1 }));
    const states = await status.then(({ members }) => members.map(({ stateStr }) => stateStr)).catch(() => []);
    return states.toSorted().join() === 'PRIMARY,SECONDARY,SECONDARY';
  }

  /** Every machine sees the other two, and every queue has three replicas that are up to date. */
  async function whole(): Promise<void> {
    for (const machine of MACHINES) {
      await until(`${machine.name} sees the whole replica set`, () => setIsWhole(machine), FORMING_MS);
      await untilBrokerIsWhole(machine);
    }
  }

  await Promise.all(MACHINES.map(boot));
  const members = MACHINES.map((machine, _id) => ({ _id, host: memberOf(machine) }));
  await onServer(members[0].host, (client) => client.db('admin').command({ replSetInitiate: { _id: 'set', members } }));
  await whole();

  const amqpUrl = MACHINES.map(({ address }) => `amqp://pentapod:${secret}@${address}`).join();
  const mongodbUrl = `mongodb://${MACHINES.map(memberOf).join()}/pentapod?replicaSet=set`;
  // Connecting declares the queues.
  await withBroker(amqpUrl, whole);
  const timeouts = { serverSelectionTimeoutMS: 60_000, heartbeatFrequencyMS: 1000 };
  const store = createStore(mongodbUrl, { appName: 'fault test', ...timeouts });
  const urls = { PENTAPOD_AMQP_URL: amqpUrl, PENTAPOD_MONGODB_URL: mongodbUrl };
  const services = serviceReplicas(dir, { ...settings, ...urls }, store, main);

  return {
    ...services,
    servers: { rabbitmq: { url: amqpUrl } },
    proxies: {},
    machines: { boot, signal, whole },
    store,
    async close(): Promise<void> {
      await store.close();
      await Promise.all([services.stopAll('SIGKILL'), ...MACHINES.map((machine) => signal(machine, 'SIGKILL'))]);
      services.saveLogs();
      removeNetwork();
    },
  };
}
