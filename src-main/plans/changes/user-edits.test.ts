import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../tests/support/model-server.ts'
import { planOf, seededRandom } from '../../../tests/support/plans.ts'
import { hasSandbox } from '../../../tests/support/repo.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { explain } from '../../contract/errors.ts'

/** How many more times a file cannot be replaced, as on Windows while Word has it open. */
const held = vi.hoisted(() => ({ tries: 0 }))
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>()
  function renameUnlessHeld(path: string, dest: string) {
    if (held.tries-- > 0) throw Object.assign(new Error('EBUSY'), { code: 'EBUSY', syscall: 'rename', path, dest })
    fs.renameSync(path, dest)
  }
  return { ...fs, renameSync: renameUnlessHeld }
})

const REPORT = '# Report\n\nSales rose.\n\nCosts fell.\n'
const plan = planOf({ report: { output: 'report.md' } })

const CHANGES = [
  [useTool('files_edit', { path: 'report.md', old: 'Costs fell', new: 'Costs rose' }), null],
  [useTool('files_write', { path: 'report.md', content: '# New\n' }), '1 output in which your edit was replaced.'],
] as const

test.each(CHANGES)("a rerun is told of the user's edit, and says so if it replaces it", async (change, problem) => {
  let reruns = false
  const { run, call, settled, server } = await testEngine(({ turn }) =>
    reruns ? ([useTool('files_read', { path: 'report.md' }), change][turn] ?? 'NOTE: Changed.') : REPORT,
  )
  const { projectId, folder } = await run({ plan })
  writeFiles(folder, { 'report.md': REPORT.replace('Sales rose', 'Sales rose by 12%') })
  await call('tasks.update', { projectId, key: 'report', instructions: 'Say that costs rose.' })
  expect((await call('projects.resume', { projectId, stale: true })).warnings).toEqual([
    expect.stringContaining('You have edited report.md'),
  ])
  reruns = true
  await call('projects.continue', { projectId, stale: true })
  const after = await settled(projectId)
  expect(server.calls.at(-1)!.prompt).toContain('Put in: Sales rose by 12%')
  expect([after.problem, after.read('report.md').includes('12%')]).toEqual([problem, problem === null])
})

test.each(CHANGES)(
  'a rework is told of an edit made during the review, and says so if it replaces it',
  async (change, problem) => {
    let [folder, reviews] = ['', 0]
    const { call, settled, server } = await testEngine(({ kind, turn }) => {
      if (kind !== 'review')
        return reviews ? ([useTool('files_read', { path: 'report.md' }), change][turn] ?? 'NOTE: Changed.') : REPORT
      if (reviews++) return PASSED
      writeFiles(folder, { 'report.md': REPORT.replace('Sales rose', 'Sales rose by 12%') })
      return JSON.stringify({ outputs: [{ path: 'report.md', verdict: 'changes', reasons: ['Costs rose.'] }] })
    })
    const project = await call('projects.create', { plan, start: false })
    folder = project.folder
    await call('projects.start', { projectId: project.id })
    const after = await settled(project.id)
    expect(server.calls.findLast(({ kind }) => kind === 'task')!.prompt).toContain('Put in: Sales rose by 12%')
    expect([after.problem, after.read('report.md').includes('12%')]).toEqual([problem, problem === null])
  },
)

test('an output that is renamed, in the folder or in the plan, is not paid for again', async () => {
  let output = ''
  const { run, call, settled, server } = await testEngine(({ kind }) => {
    if (kind === 'plan') return JSON.stringify({ ...plan, tasks: [{ ...plan.tasks[0], title: 'report', output }] })
    return kind === 'review' ? PASSED : REPORT
  })
  const { projectId, folder } = await run({ plan, review: true })
  renameSync(join(folder, 'report.md'), join(folder, 'final.md'))
  expect((await settled(projectId)).outputs).toMatchObject([{ path: 'final.md', verdict: 'passed' }])
  for (output of ['out/q3.md', 'q3.txt']) {
    await call('plans.revise', { projectId, request: `Call it ${output}` })
    await settled(projectId)
    await call('projects.start', { projectId })
    const { outputs, read } = await settled(projectId)
    expect([outputs, read(output)]).toMatchObject([
      [{ path: output, verdict: 'passed' }],
      expect.stringMatching('Sales'),
    ])
  }
  expect(server.calls.filter(({ kind }) => kind === 'task')).toHaveLength(1)
  expect(await call('files.versions', { projectId, path: 'out/q3.md' })).toHaveLength(1)
})

test('a file that another program holds is tried again, and then named plainly', async () => {
  held.tries = 2
  const { run, call } = await testEngine(() => REPORT)
  const { projectId, folder, read } = await run({ plan })
  writeFiles(folder, { 'report.md': 'Mine.' })
  const file = { projectId, path: 'report.md' }
  const versions = await call('files.versions', file)
  held.tries = 5
  const refusal = await call('files.restore', { ...file, versionId: versions[1]!.id }).catch(explain)
  expect(refusal).toMatch(/^report.md is open in another program/)
  expect([await call('files.versions', file), read('report.md')]).toEqual([versions, 'Mine.'])
})

test.skipIf(!hasSandbox)(
  'after random commands, edits and reruns, every text that the user saved is on disk or in a version',
  async () => {
    const random = seededRandom(Number(process.env.MUSTER_TEST_SEED ?? 1))
    const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!
    const paths = ['report.md', 'mine.txt', 'notes/own.md', 'work/draft.txt']
    const path = () => pick(paths)
    const command = () =>
      pick([`echo x > ${path()}`, `rm -f ${path()}`, `mv ${path()} ${path()}`, 'rm -r notes work/*', `: > ${path()}`])
    const { call, settled } = await testEngine(({ turn }) => {
      if (turn === 0) return useTool('shell', { command: `${command()}; ${command()}` })
      if (turn === 1) return useTool('files_write', { path: path(), content: `Agent ${random()}` })
      return `${REPORT}\nRun ${random()}`
    })
    const input = { plan: planOf({ report: { output: 'report.md', skills: ['shell'] } }), start: false, review: false }
    const { id: projectId, folder } = await call('projects.create', input)
    const [chat] = await call('chats.list', { projectId })
    await call('chats.update', { chatId: chat!.id, policy: 'never' })

    const all: string[] = []
    for (let round = 0; round < 3; round++) {
      // A text that the user overwrites themselves is their own loss, so each round saves a file once.
      const saved = new Map<string, string>()
      for (let edit = 0; edit < 3; edit++) saved.set(path(), `Saved ${round}.${edit}`)
      writeFiles(folder, Object.fromEntries(saved))
      all.push(...saved.values())
      if (round === 0) await call('projects.start', { projectId })
      else if (random() < 0.5 && (await settled(projectId)).outputs.some((output) => output.path === 'report.md'))
        await call('outputs.revise', { projectId, path: 'report.md', request: 'Shorter.', confirmed: true })
      else {
        await call('tasks.update', { projectId, key: 'report', instructions: `Round ${round}.` })
        await call('projects.continue', { projectId })
      }
      await settled(projectId)
    }

    const found: unknown[] = []
    const listed = (await call('files.list', { projectId })).map((file) => file.path)
    for (const name of [...listed, ...(await call('files.deleted', { projectId }))]) {
      for (const { id } of await call('files.versions', { projectId, path: name }))
        found.push(await call('files.preview', { projectId, path: name, versionId: id }))
    }
    expect(all.filter((text) => !JSON.stringify(found).includes(text))).toEqual([])
  },
)
