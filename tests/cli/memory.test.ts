import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { writeFiles } from '../support/team-files.ts'

test('a correction is offered, accepted and followed by the next project, beside a playbook', async () => {
  const { cwd, muster, plan, server } = await testCli()
  const { id } = (await muster(...plan(task('report')), '--json')).json()
  const { stdout } = await muster('revise', id, 'Always give euros.')
  const accept = /muster (memory accept \w+ \w+)/.exec(stdout)![1]!.split(' ')
  expect((await muster(...accept, '--crew', 'Nobody')).stderr).toContain('There is no crew "Nobody"')
  expect((await muster(...accept)).stdout).toContain('Remembered: Always give euros.')

  writeFiles(cwd, { 'minutes/SKILL.md': '---\ndescription: For minutes.\n---\nDecisions first.' })
  expect((await muster('playbook', 'add', 'minutes')).stdout).toContain('Added 1 playbook.')
  await muster(...plan(task('slides')))
  expect(server.calls.findLast((call) => call.task === 'slides')).toMatchObject({
    system: expect.stringContaining('- minutes: For minutes.'),
    prompt: expect.stringContaining('- Always give euros.'),
  })
})
