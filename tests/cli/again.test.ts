import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { writeFiles } from '../support/team-files.ts'

test('muster again takes a new file, reuses the rest, and refuses to guess what a file replaces', async () => {
  const { cwd, muster, plan, server } = await testCli(
    ({ prompt }) => /of \w+/.exec(prompt.split('<file')[1] ?? '')?.[0] ?? 'Report',
  )
  writeFiles(cwd, { 'may.txt': 'of May', 'june.txt': 'of June', 'rates.txt': 'of rates', 'other.txt': 'of other' })
  const reads = (key: string, file: string) => task(key, { instructions: `Read ${file}.`, reuse: true })
  const tasks = [
    reads('month', 'may.txt'),
    reads('rates', 'rates.txt'),
    task('report', { dependsOn: ['month', 'rates'] }),
  ]
  const { id } = (await muster(...plan(...tasks), '--attach', 'may.txt', '--attach', 'rates.txt', '--json')).json()
  expect((await muster('again', id, '--attach', 'other.txt')).stderr).toContain(
    'takes the place of may.txt or rates.txt',
  )

  server.calls.length = 0
  const { stdout } = await muster('again', id, '--attach', 'june.txt')
  expect(stdout).toMatch(/may.txt: replaced by .*june.txt[^]*1 result will be reused[^]*reused from/)
  expect(server.calls.map((call) => call.task)).toEqual(['month', 'report'])
  expect((await muster('runs', id)).stdout).toMatch(/1 task reused\n {2}report.md: /)
  await muster(...plan(task('slides')), '--outputs-of', id)
  expect(server.calls.at(-1)!.prompt).toContain('<file path="inputs/report.md">')
})
