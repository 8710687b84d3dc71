import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { unrulyModel } from '../../../tests/support/unruly-model.ts'
import { MusterError } from '../../contract/errors.ts'
import { inOrder, reachable } from '../format/graph.ts'

test('a running task refuses edits but takes due dates', async () => {
  const { call, server } = await testEngine(() => new Promise(() => {}))
  const { id: projectId } = await call('projects.create', { plan: planOf({ a: [], b: ['a'] }), start: true })
  await expect.poll(() => server.calls.length).toBe(1)
  await expect(call('tasks.update', { projectId, key: 'a', title: 'B' })).rejects.toMatchObject({ code: 'conflict' })
  await call('tasks.setDue', { projectId, key: 'a', due: '2031-05-06' })
  expect(await call('tasks.get', { projectId, key: 'a' })).toMatchObject({ status: 'running', due: '2031-05-06' })
})

test('a refused edit names the cycle and changes nothing', async () => {
  const { run, call } = await testEngine(() => 'Text')
  const { projectId } = await run({ plan: planOf({ a: [], b: ['a'], c: ['b'] }), start: false })
  const before = await call('plans.get', { projectId })
  await expect(call('tasks.update', { projectId, key: 'a', title: 'New', dependsOn: ['c'] })).rejects.toThrow(
    'a → b → c → a',
  )
  await expect(call('tasks.update', { projectId, key: 'a', title: 'New', assignee: { agentId: 'x' } })).rejects.toThrow(
    'team',
  )
  expect(await call('plans.get', { projectId })).toEqual(before)
})

test('tasks can be added, removed and given to a person', async () => {
  const { run, call, settled } = await testEngine(() => 'Text')
  const { projectId } = await run({ plan: planOf({ a: [], b: ['a'], c: ['b'] }), start: false })
  await call('tasks.remove', { projectId, key: 'b' })
  const { key } = await call('tasks.add', {
    projectId,
    task: { title: 'Sign off', instructions: 'Sign.', dependsOn: ['c'] },
  })
  await call('tasks.update', { projectId, key, assignee: { person: 'Legal' } })
  await call('projects.start', { projectId })
  expect(await settled(projectId)).toMatchObject({
    tasks: { c: { dependsOn: ['a'], status: 'done' }, 'sign-off': { person: 'Legal', status: 'ready' } },
    signals: [{ kind: 'task', detail: { person: 'Legal' } }],
  })
})

test('a changed output marks what follows stale, and the rerun touches only that and keeps versions', async () => {
  const { run, call, settled, server } = await testEngine(({ prompt }) =>
    prompt.includes('Edited') ? 'Edited too' : 'First',
  )
  const { projectId } = await run({ plan: planOf({ a: [], b: ['a'], c: ['b'], other: [] }) })
  await call('tasks.update', { projectId, key: 'a', output: 'Edited' })
  expect((await settled(projectId)).tasks).toMatchObject({
    a: { stale: false },
    b: { stale: true },
    c: { stale: true },
  })
  expect(await call('projects.resume', { projectId, stale: true })).toMatchObject({
    keep: ['a', 'other'],
    run: ['b', 'c'],
  })

  server.calls.length = 0
  await call('projects.continue', { projectId, stale: true })
  const project = await settled(projectId)
  expect(server.calls.map(({ task }) => task)).toEqual(['b', 'c'])
  expect([project.status, project.tasks.c!.stale, project.read('c.md')]).toEqual(['done', false, 'Edited too'])
  expect(await call('files.versions', { projectId, path: 'c.md' })).toHaveLength(2)
})

test("Continue after an edit to a leaf's output checks its file, with no model call", async () => {
  const { run, call, settled, server } = await testEngine(() => 'First')
  const { projectId } = await run({ plan: planOf({ a: [] }) })
  await call('tasks.update', { projectId, key: 'a', output: 'Mine' })
  await call('projects.continue', { projectId })
  expect([(await settled(projectId)).read('a.md'), server.calls.length]).toEqual(['Mine', 1])
})

test('random edits, answers, cancels and continues keep the graph acyclic, its gates shut and its dates', async () => {
  let projectId = ''
  let replies = 0
  /** The output that the user approved, by task. The test keeps its own account, apart from the engine's. */
  const approved = new Map<string, string | null>()
  const violations: string[] = []
  const { call, engine, settled } = await testEngine(async ({ task: key }) => {
    const { tasks } = await call('tasks.list', { projectId })
    const outputs = await call('tasks.replies', { projectId })
    const byKey = new Map(tasks.map((task) => [task.key, task]))
    // The job may have been stopped while its request was on the way.
    const before = byKey.get(key!)?.status === 'running' ? reachable([key!], (at) => byKey.get(at)!.dependsOn) : []
    for (const earlier of before) {
      const { gate, status } = byKey.get(earlier)!
      if (status !== 'done' || (gate && approved.get(earlier) !== outputs[earlier]))
        violations.push(`${key} behind ${earlier}`)
    }
    return ++replies % 7 < 2 ? { status: 400, text: 'No' } : `Reply ${replies}`
  })

  const kinds = ['link', 'unlink', 'gate', 'ungate', 'status', 'output', 'text', 'person', 'add', 'remove', 'due']
  const control = [
    'answer',
    'answer',
    'answer',
    'cancel',
    'continue',
    'continue',
    'pause',
    'rerun',
    'change',
    'replan',
    'undo',
  ]
  const step = fc.tuple(fc.constantFrom(...kinds, ...control), fc.nat(99), fc.nat(99), fc.nat(3))
  const plan = planOf({
    a: { gate: 'A?' },
    b: ['a'],
    c: { dependsOn: ['a'], gate: 'C?' },
    d: ['b', 'c'],
    e: [],
    f: ['e'],
  })

  await fc.assert(
    fc.property(fc.array(step, { minLength: 15, maxLength: 40 }), async (steps) => {
      approved.clear()
      const dues = new Map<string, string>()
      projectId = (await call('projects.create', { plan, review: false })).id
      await call('projects.start', { projectId })

      async function answer(pick: number, action: number) {
        const open = await call('signals.list', { projectId })
        const signal = open[pick % open.length]
        if (!signal) return
        const actions =
          signal.kind === 'task'
            ? (['done', 'reject'] as const)
            : (['approve', 'changes', 'reject', 'approve'] as const)
        const chosen = actions[action % actions.length]!
        if (chosen === 'approve')
          approved.set(signal.taskKey!, (await call('tasks.replies', { projectId }))[signal.taskKey!]!)
        await call('signals.answer', { signalId: signal.id, action: chosen, note: `Note ${++replies}` })
      }

      for (const [at, [kind, x, y, hurry]] of steps.entries()) {
        if (hurry > 0) await engine.idle(projectId)
        const { tasks } = await call('tasks.list', { projectId })
        const [task, other] = [tasks[x % tasks.length]!, tasks[y % tasks.length]!]
        const id = { projectId, key: task.key }
        const update = (change: object) => call('tasks.update', { ...id, ...change })
        const actions: Record<string, () => Promise<unknown>> = {
          link: () => update({ dependsOn: [...task.dependsOn, other.key] }),
          unlink: () => update({ dependsOn: task.dependsOn.slice(1) }),
          gate: () => update({ gate: `Good ${at}?` }),
          ungate: () => update({ gate: null }),
          status: () => update({ status: ['pending', 'done', 'failed', 'cancelled'][y % 4] }),
          output: () => update({ output: `Edited ${at}` }),
          text: () => update({ instructions: `Changed ${at}` }),
          person: () => update({ assignee: y % 2 ? { person: 'me' } : null }),
          add: () =>
            call('tasks.add', { projectId, task: { key: `n${at}`, instructions: 'New', dependsOn: [task.key] } }),
          remove: async () => tasks.length > 2 && call('tasks.remove', id).then(() => dues.delete(task.key)),
          due: () =>
            call('tasks.setDue', { ...id, due: `20${30 + at}-01-01` }).then(() =>
              dues.set(task.key, `20${30 + at}-01-01`),
            ),
          answer: () => answer(x, y),
          cancel: () => call('projects.cancel', { projectId }),
          continue: () => call('projects.continue', { projectId }),
          change: () => call('projects.revise', { projectId, request: `Change ${at}` }),
          replan: () => call('plans.revise', { projectId, request: 'No planner answers this.' }),
          undo: async () => {
            await call('tasks.remove', id)
            await call('tasks.restore', id).catch(() => dues.delete(task.key))
          },
          pause: () => call('projects.pause', { projectId }),
          rerun: () => call('projects.continue', { projectId, stale: true }),
        }
        await actions[kind]!().catch((error) => {
          if (!(error instanceof MusterError)) throw error
        })
        const after = (await call('tasks.list', { projectId })).tasks
        expect(inOrder(after)).toHaveLength(after.length)
        expect(new Map(after.flatMap(({ key, due }) => (due ? [[key, due]] : [])))).toEqual(dues)
      }

      // Whatever came before, saying yes to everything must bring the run to a clean end.
      for (let round = 0; ; round++) {
        const project = await settled(projectId)
        expect(new Set(project.signals.map(({ taskKey }) => taskKey)).size).toBe(project.signals.length)
        // Leaves that were marked done by hand have nothing to deliver.
        const empty = project.problem === 'The run ended with no output.'
        // This model keeps no edit of the user's, which is a finding that Continue does not mend.
        const isClean = /^(\d+ outputs? in which your edit was replaced\.)?$/.test(project.problem ?? '')
        if (empty || (project.status === 'done' && isClean)) {
          expect(project.tasksDone).toBe(Object.keys(project.tasks).length)
          break
        }
        expect(round, JSON.stringify([project.status, project.problem, project.statuses])).toBeLessThan(60)
        await (project.signals.length > 0 ? answer(0, 0) : call('projects.continue', { projectId }))
      }
      expect(violations).toEqual([])
    }),
    {
      seed: Number(process.env.MUSTER_TEST_SEED ?? 3),
      numRuns: Number(process.env.MUSTER_TEST_RUNS ?? 40),
      endOnFailure: true,
    },
  )
}, 600_000)

test('with a model that breaks the conventions, random edits lose no text and only reviewed bytes pass', async () => {
  const model = unrulyModel(Number(process.env.MUSTER_TEST_SEED ?? 3))
  const plan = planOf({ named: { output: 'named.md' }, free: [], gated: { gate: 'Good?' }, facts: [], last: ['facts'] })
  const kinds = ['ask', 'ask', 'ask', 'type', 'restore', 'rerun', 'continue'] as const
  const lost: string[] = []
  let projectId = ''
  const { call, settled } = await testEngine(async (request) => {
    if (request.task && request.turn === 0) await lookFor(request.task)
    return model.script(request)
  })

  /** The document that a task last gave as its reply must be its result, or be shown beside its files. */
  async function lookFor(key: string) {
    const given = model.lastReplies.get(key)
    const outputs = await call('outputs.list', { projectId })
    const shown = JSON.stringify([await call('tasks.replies', { projectId }), outputs])
    if (given && !shown.includes(given)) lost.push(`${key}: ${given}`)
  }

  async function settleAndCheck() {
    let project = await settled(projectId)
    for (; project.signals[0]; project = await settled(projectId))
      await call('signals.answer', { signalId: project.signals[0].id, action: 'approve' })
    for (const key of Object.keys(project.tasks)) await lookFor(key)
    for (const { path, verdict } of project.outputs) {
      expect(project.read(path), `a note has become ${path}`).toMatch(/text-\d+/)
      if (verdict === 'passed') expect(model.passed).toContain(`${path}: ${project.read(path)}`)
      else expect(project.outcome).not.toBe('passed')
    }
    return project
  }

  async function history(path: string) {
    const versions = await call('files.versions', { projectId, path })
    return JSON.stringify(
      await Promise.all(versions.map(({ id }) => call('files.preview', { projectId, path, versionId: id }))),
    )
  }

  await fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(99)), { minLength: 5, maxLength: 8 }),
      async (steps) => {
        model.reset()
        const typed: [path: string, text: string][] = []
        projectId = (await call('projects.create', { plan, review: true, start: false })).id
        await call('projects.start', { projectId })
        let project = await settleAndCheck()
        // A first document goes into a file, unless the task wrote one itself.
        for (const [key, text] of model.firstDocuments) {
          const files = project.outputs.filter(({ taskKey }) => taskKey === key)
          expect((await Promise.all(files.map(({ path }) => history(path)))).join()).toContain(text)
        }

        for (const [at, [kind, pick]] of steps.entries()) {
          const { path, taskKey } = project.outputs[pick % project.outputs.length]!
          const before = project.read(path)
          const actions = {
            ask: () => call('outputs.revise', { projectId, path, request: `Wish ${at}`, confirmed: true }),
            async type() {
              typed.push([path, `text-${at} of the user`])
              writeFileSync(join(project.folder, path), `${before}\n\ntext-${at} of the user`)
            },
            async restore() {
              const versions = await call('files.versions', { projectId, path })
              await call('files.restore', { projectId, path, versionId: versions[pick % versions.length]!.id })
            },
            async rerun() {
              await call('tasks.update', { projectId, key: taskKey, instructions: `Changed ${at}` })
              await call('projects.continue', { projectId, stale: true })
            },
            continue: () => call('projects.continue', { projectId }),
          }
          await actions[kind]().catch((error) => {
            if (!(error instanceof MusterError)) throw error
          })
          project = await settleAndCheck()
          if (kind === 'ask' && project.read(path) === before)
            expect(project.outcome, 'nothing has changed').not.toBe('passed')
        }
        for (const [path, text] of typed) expect(await history(path)).toContain(text)
        expect(lost).toEqual([])
      },
    ),
    {
      seed: Number(process.env.MUSTER_TEST_SEED ?? 3),
      numRuns: Number(process.env.MUSTER_TEST_RUNS ?? 40) / 4,
      endOnFailure: true,
    },
  )
}, 600_000)

test('giving an output to a task that was marked done by hand makes what follows stale', async () => {
  const { run, call, settled } = await testEngine(() => 'Text')
  const { projectId } = await run({ plan: planOf({ a: [], b: ['a'] }), start: false })
  await call('tasks.update', { projectId, key: 'a', status: 'done' })
  await call('projects.start', { projectId })
  await settled(projectId)
  await call('tasks.update', { projectId, key: 'a', output: 'The facts' })
  expect(await settled(projectId)).toMatchObject({ tasks: { b: { status: 'done', stale: true } } })
})
