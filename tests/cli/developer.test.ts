import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { tempFolder } from '../support/core.ts'
import { PASSED, useTool } from '../support/model-server.ts'
import { BUILT_MUSTER } from '../support/muster-process.ts'
import { BROKEN_SUM, commitAll, git, hasSandbox } from '../support/repo.ts'
import { writeFiles } from '../support/team-files.ts'

const toolResults = (body: any) => body.messages.filter(({ role }: any) => role === 'tool')

test('a change on top of uncommitted work is reviewed as a diff, and comes back as a patch and a branch', async () => {
  const { start, muster, plan, cwd, server } = await testCli(({ kind, body }) => {
    const isFirst = toolResults(body).length === 0
    if (kind === 'review') return isFirst ? useTool('files_read', { path: 'repo/new.txt' }) : PASSED
    return isFirst ? useTool('files_edit', { path: 'repo/sum.js', old: 'a - b', new: 'a + b' }) : 'The sum adds.'
  })
  const HOME = tempFolder()
  const origin = join(HOME, 'app')
  writeFiles(origin, { ...BROKEN_SUM, 'CLAUDE.md': 'Use tabs.', '.gitignore': '.env\n', 'old.txt': 'old' })
  symlinkSync('CLAUDE.md', join(origin, 'AGENTS.md'))
  writeFiles(commitAll(origin), {
    'new.txt': 'Not yet committed',
    '.env': 'secret',
    'sum.js': `// Mine\n${BROKEN_SUM['sum.js']}`,
  })
  rmSync(join(origin, 'old.txt'))
  const state = () => [git(origin, 'status', '-s'), git(origin, 'count-objects')]
  const before = state()

  const run = plan(task('fix')).slice(0, -1)
  const { id } = (await muster(...run, '--repo', origin, '--uncommitted', '--out', 'out', '--json')).json()
  expect(state()).toEqual(before)
  expect(server.calls[0]!.system).toContain('<file path="repo/AGENTS.md">\nUse tabs.')
  const review = server.calls.at(-1)!
  expect(review.prompt).toMatch(/repo\/sum.js: changed, \+1 -1[^]*\+exports.sum = \(a, b\) => a \+ b[^]*Use tabs/)
  expect(toolResults(review.body)[0].content).toContain('Not yet committed')

  const short = id.slice(0, 4)
  expect((await muster('diff', short)).stdout).toBe(readFileSync(join(cwd, 'out/changes.patch'), 'utf8'))
  git(origin, 'apply', '--check', join(cwd, 'out/changes.patch'))
  const { branch } = (await muster('apply', short, '--json')).json()
  expect(git(origin, 'log', '--format=%s', branch)).toBe('Test plan\nUncommitted changes\nStart')
  expect(git(origin, 'diff', '--name-status', 'main', `${branch}~`)).toBe('A\tnew.txt\nD\told.txt\nM\tsum.js')
  expect((await muster('receipt', short, 'fix.md')).stdout).toMatch(/^fix.md {2}Passed review[^]*Work\n/)

  const typed = await start(['call', 'teams.create', '{"repo":"~/app"}'], { HOME }).ended
  expect(readFileSync(join(typed.json().folder, 'repo/old.txt'), 'utf8')).toBe('old')
})

test.runIf(hasSandbox && spawnSync('tmux', ['-V']).status === 0)('a terminal asks its Signals in place', async () => {
  const { plan, cwd, env, server } = await testCli(({ task, body }) =>
    task === 'a' && toolResults(body).length < 2
      ? useTool('shell', { command: `echo ${toolResults(body).length}` })
      : 'Text.',
  )
  const socket = join(tempFolder(), 'tmux')
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', socket, ...args], {
      cwd,
      env: { PATH: process.env.PATH, HOME: cwd, MUSTER_KEYS: 'file', ...env },
      encoding: 'utf8',
    })
  const screen = () => tmux('capture-pane', '-p', '-J').trimEnd()
  const shows = (text: RegExp) => expect.poll(screen, { timeout: 30_000 }).toMatch(text)
  async function answer(question: RegExp, ...keys: string[]) {
    await shows(question)
    tmux('send-keys', ...keys)
  }
  const run = plan(task('a', { skills: ['shell'] }), task('b', { dependsOn: ['a'], gate: 'Is it good?' }))
  const twice =
    '"$@"; echo "status $?"; "$1" "$2" continue "$("$1" "$2" list | cut -c1-6)" ; echo "status $?"; sleep 60'
  tmux(
    'new-session',
    '-d',
    '-x',
    '160',
    '-y',
    '200',
    'sh',
    '-c',
    `NO_COLOR=1; export NO_COLOR; ${twice}`,
    'sh',
    process.execPath,
    BUILT_MUSTER,
    ...run,
  )
  onTestFinished(() => void tmux('kill-server'))

  await answer(/echo 0[^]*2 {2}Allow from now on[^]*Choose 1 to 4:$/, '2', 'Enter')
  await answer(/Recorded: Allowed from now on in this project[^]*Is it good\?[^]*Choose 1 to 4:$/, '2', 'Enter')
  await answer(/What should change\?$/, 'Shorter', 'Enter')
  await answer(/Recorded: Ask for changes[^]*Choose 1 to 4:$/, 'C-c')
  await answer(/status 3[^]*Choose 1 to 4:$/, '1', 'Enter')
  await shows(/Recorded: Approve[^]*status 0$/)
  expect(JSON.stringify(server.calls.at(-1)!.body)).toContain('Shorter')
})
