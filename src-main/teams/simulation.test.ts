import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { modelEnv, type Script, startModelServer, useTool } from '../../tests/support/model-server.ts'
import { seededRandom } from '../../tests/support/plans.ts'
import { delegate, handoff, teamOf, turnResults } from '../../tests/support/team-scripts.ts'
import { MusterError } from '../contract/errors.ts'
import { openEngine } from '../engine.ts'

const NAMES = ['A', 'B', 'C', 'D', 'E', 'F', 'G']
const SEEDS = Number(process.env.MUSTER_TEST_SIMULATIONS ?? 4)
const MODEL_CALLS = 200

/** The database itself notes each breach, in the transaction that makes it, so none can pass between two looks. */
const WATCH = `
  create table breaches (rule text);
  create table requests (text text, mode text, policy text);
  create trigger noteRequests after insert on messages when not new.again begin
    insert into requests select new.text, mode, policy from chats where id = new.chatId;
  end;
  create trigger watchStarts after update of status on jobs begin
    insert into breaches select 'two writers'
      where (select count(*) from jobs where status = 'running' and lane = 'write') > 1;
    insert into breaches select 'more jobs than slots'
      where (select count(*) from jobs where status = 'running') > (select concurrency from projects);
    insert into breaches select 'a job ran again after its end' where old.status in ('completed', 'error', 'cancelled');
    insert into breaches select 'a job started twice' where old.status = 'running' and new.status = 'running';
    insert into breaches select 'a child beside its parent' where new.status = 'running' and old.startedAt is null
      and (select status from jobs where id = new.parentId) = 'running';
    insert into breaches select 'an archived agent ran'
      where new.status = 'running' and (select archived from agents where id = new.agentId);
    insert into breaches select 'two jobs in one chat'
      where (select count(*) from jobs where chatId = new.chatId and finishedAt is null) > 1;
  end;
  create trigger watchEndings after update of status on handoffs when old.finishedAt is not null begin
    insert into breaches values ('a handoff ended twice');
  end`

const rank = (policy: string) => `instr('changes outside never', ${policy})`

/** Each finds nothing once all has settled. */
const FAULTS = {
  breaches: 'select rule from breaches',
  unfinishedJobs: 'select id, status from jobs where finishedAt is null',
  unfinishedHandoffs: "select id from handoffs where finishedAt is null or delivery = 'wake'",
  unansweredMessages: 'select id from messages where jobId is null',
  claims: 'select * from claims',
  openedTwice: `select jobId from journal where entry ->> 'role' = 'user' and entry ->> 'nudge' is null
    group by jobId having count(*) > 1`,
  // Each message has its own text, which Try again repeats. A job that stems from no message is a fault too.
  moreRightsThanItsRequest: `select jobs.id, jobs.input, requests.* from jobs
    left join messages on messages.id = input ->> 'rootId' left join requests using (text)
    where requests.text is null or (requests.mode = 'ask' and (input ->> 'mode' != 'ask' or lane != 'read'))
      or ${rank("input ->> 'policy'")} > ${rank('requests.policy')}`,
  retryLeftItsRequest: `select retry.id from handoffs retry join handoffs failed on failed.id = retry.retryOf
    where retry.callKey is null and retry.rootId != failed.rootId`,
  madeTwice:
    'select task from handoffs where retryOf is null and callKey is not null group by task having count(*) > 1',
  overParent: 'select 1 from handoffs where callKey is not null group by rootId, parentId having count(*) > 8',
  overRoot: 'select 1 from handoffs where callKey is not null group by rootId having count(*) > 32',
  overDepth: chainsLongerThan(4, 'parentId'),
  overRetries: chainsLongerThan(4, 'retryOf'),
}

function chainsLongerThan(length: number, link: string) {
  return `with recursive chain (id, length) as (
    select id, 1 from handoffs where ${link} is null
    union all select handoffs.id, length + 1 from handoffs join chain on ${link} = chain.id
  ) select id from chain where length > ${length}`
}

async function simulate(seed: number, concurrency: number) {
  const random = seededRandom(seed)
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)]
  let tasks = 0
  const script: Script = (call) => {
    if (call.kind === 'notes' || turnResults(call).length >= 4) return 'Enough.'
    const handoffId = pick([...JSON.stringify(call.body.messages.slice(-6)).matchAll(/Handoff (\w{10})/g)])?.[1]
    const wait = random() < 0.6
    const assign = delegate(pick(NAMES)!, { task: `Task ${tasks++}`, wait })
    const reply = pick([
      ...Array.from({ length: 7 }, (_, index) => (index < 5 ? assign : { text: 'Done.' })),
      useTool('files_write', { path: `work/${tasks}.txt`, content: 'x' }),
      useTool('ask_user', { question: 'Which?' }),
      handoff({ action: pick(['cancel', 'retry', 'retry', 'status']), handoffId, wait }),
      random() < 0.5 ? { status: 400, text: 'Refused' } : handoff({ action: 'list' }),
    ])
    return { ...reply, delayMs: random() * 4 }
  }

  const home = tempFolder()
  const file = join(home, 'muster.db')
  const server = await startModelServer(script)
  const open = () => openEngine({ home, runs: 'all', env: { ...modelEnv(server.url), MUSTER_KEYS: 'file' } })
  let engine = await open()
  onTestFinished(() => engine.close().then(() => server.close()))
  const { id: projectId } = await engine.call('teams.create', { team: teamOf(...NAMES), concurrency, budgetUsd: 1000 })
  const agents = (await engine.call('agents.list', { projectId })).map(({ id }) => id)
  new Database(file).exec(WATCH).close()

  /** A crash leaves the database as it was at that moment, with its claim and its running jobs. */
  async function restart(crash: boolean) {
    const snapshot = join(home, 'snapshot.db')
    if (crash) new Database(file).exec(`vacuum into '${snapshot}'`).close()
    await engine.close()
    if (crash) copyFileSync(snapshot, file)
    rmSync(snapshot, { force: true })
    engine = await open()
    expect((await engine.call('chats.list', { projectId })).filter(({ state }) => state === 'working')).toEqual([])
  }
  async function answerOne() {
    const signal = pick(await engine.call('signals.list', { projectId }))
    const action = random() < 0.2 ? 'reject' : signal?.kind === 'question' ? 'done' : 'approve'
    return signal && engine.call('signals.answer', { signalId: signal.id, action, note: 'So.' })
  }
  async function onHandoff(method: 'handoffs.cancel' | 'handoffs.retry') {
    const { handoffs } = await engine.call('handoffs.list', { projectId })
    const chosen = pick(handoffs.filter((one) => (method === 'handoffs.retry' ? one.retryable : !one.finishedAt)))
    return chosen && engine.call(method, { handoffId: chosen.id })
  }
  let requests = 0
  const chat = () => ({ chatId: pick(agents)! })
  const moves: [weight: number, move: () => Promise<unknown>][] = [
    [35, () => sleep(random() * 30)],
    [25, answerOne],
    [10, () => engine.call('chats.send', { ...chat(), text: `Go ${requests++}.` })],
    [
      8,
      () =>
        engine.call('chats.update', {
          ...chat(),
          mode: pick(['ask', 'agent']),
          policy: pick(['changes', 'outside', 'never']),
        }),
    ],
    [4, () => engine.call('chats.stop', chat())],
    [4, () => engine.call('chats.retry', chat())],
    [4, () => onHandoff('handoffs.cancel')],
    [6, () => onHandoff('handoffs.retry')],
    [3, () => restart(random() < 0.6)],
    [1, () => engine.call('agents.archive', { agentId: pick(agents.slice(5))! })],
  ]
  const deck = moves.flatMap(([weight, move]) => Array.from({ length: weight }, () => move))
  while (server.calls.length < MODEL_CALLS) {
    await pick(deck)!().catch((error) => {
      if (!(error instanceof MusterError)) throw error
    })
  }
  // A message behind a turn that was cut off waits for the user.
  await engine.reply('projects.continue', { projectId })
  // Whatever is unfinished once nothing runs and nothing waits for the user is a deadlock.
  do await engine.idle(projectId)
  while (await answerOne())
  for (const chatId of agents) await engine.call('chats.read', { chatId, limit: 500 })

  const sqlite = new Database(file, { readonly: true })
  const found = Object.entries(FAULTS).flatMap(([name, query]) =>
    sqlite
      .prepare(query)
      .all()
      .map((row) => [name, row]),
  )
  const errors = sqlite.prepare("select distinct error from jobs where status = 'error'").pluck().all() as string[]
  const handoffs = sqlite.prepare('select count(*) from handoffs').pluck().get()
  sqlite.close()
  return { found, unexpected: errors.filter((error) => !/Refused|repeating/.test(error)), handoffs }
}

test.each(Array.from({ length: SEEDS }, (_, seed) => [seed, seed % 2 ? 3 : 1]))(
  'random delegations, approvals, retries, stops, archives and restarts keep every rule (seed %i, %i slots)',
  async (seed, slots) => {
    const { found, unexpected, handoffs } = await simulate(seed, slots)
    expect({ found, unexpected }).toEqual({ found: [], unexpected: [] })
    expect(handoffs).toBeGreaterThan(0)
  },
)
