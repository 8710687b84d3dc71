import { join } from 'node:path'
import { expectAccessible } from '../support/axe.ts'
import { dropOn } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { planOf } from '../support/plans.ts'
import { writeFiles } from '../support/team-files.ts'

test('a correction becomes a note after a yes, and a dropped folder a playbook', async ({ openApp }) => {
  const { page, call, run, scratch } = await openApp()
  const dialog = page.getByRole('dialog')
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const { id: projectId } = await run({ title: 'Travel costs', plan: planOf({ report: [] }) })
  await page.getByRole('link', { name: /Travel costs/ }).click()
  await call('outputs.revise', { projectId, path: 'report.md', request: 'Shorten it. Always give euros.' })
  await expect(page.getByText('Remember this for all projects? “Always give euros.”')).toBeVisible()
  await button('Remember').click()
  await button('Show').click()
  await button('Edit this note').click()
  await dialog.getByLabel('Note', { exact: true }).fill('Always give francs.')
  await button('Remember').click()
  await expect(page.getByRole('region', { name: 'Standing notes' })).toContainText('Always give francs.')

  writeFiles(scratch, {
    'minutes/SKILL.md': '---\nname: minutes\ndescription: For the minutes of a meeting.\n---\nPut the decisions first.',
    'minutes/scripts/sum.sh': 'true',
  })
  const playbooks = page.getByRole('region', { name: 'Playbooks' })
  await page.getByRole('link', { name: 'Presets' }).click()
  await dropOn(page.getByRole('heading', { name: 'Built in' }), join(scratch, 'minutes'))
  await expect(dialog).toContainText('Put the decisions first.')
  expect(await call('playbooks.list', {})).toEqual([])
  await button('Add').click()
  await expect(playbooks).toContainText('For the minutes of a meeting.')
  await expectAccessible(page)
})
