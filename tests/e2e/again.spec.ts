import { join } from 'node:path'
import { expectAccessible } from '../support/axe.ts'
import { dropOn } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { planOf } from '../support/plans.ts'
import { writeFiles } from '../support/team-files.ts'

test("a job runs again with this week's file, and its runs form one row", async ({ openApp }) => {
  const { page, run, scratch } = await openApp({
    script: ({ task, prompt }) =>
      task === 'report'
        ? `# Sales\n\nLisbon sold ${/Sold (\d+)/.exec(prompt)![1]} units.`
        : `Sold ${/Lisbon\D+(\d+)/.exec(prompt)![1]}`,
  })
  writeFiles(scratch, {
    'sales-w41.csv': 'city,n\nLisbon,41',
    'sales-w42.csv': 'city,n\nLisbon,42',
    'plan.csv': 'city,n\nLisbon,9',
  })
  const plan = planOf({
    sales: { instructions: 'Read sales-w41.csv.', reuse: true },
    targets: { instructions: 'Read plan.csv.', reuse: true },
    report: ['sales', 'targets'],
  })
  await run({
    title: 'Weekly sales',
    plan,
    attachments: ['sales-w41.csv', 'plan.csv'].map((name) => join(scratch, name)),
  })

  await dropOn(page.getByLabel('Brief', { exact: true }), join(scratch, 'sales-w42.csv'))
  await expect(page.getByRole('list', { name: 'Attached files' })).toBeVisible()
  await page.getByLabel('Brief', { exact: true }).fill("Same again with this week's file")
  await page.getByRole('button', { name: 'Run it again' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('listitem').last()).toContainText('sales-w41.csvsales-w42.csvReplaced')
  await expect(dialog).toContainText('1 result will be reused, and 2 tasks will run.')
  await dialog.getByRole('button', { name: 'Remove plan.csv' }).click()
  await expect(dialog).toContainText('nothing is reused')
  await dialog.getByRole('button', { name: 'Keep plan.csv' }).click()
  await expect(dialog).toContainText('1 result will be reused')
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Run', exact: true }).click()

  await expect(page.getByRole('region', { name: 'Projects' }).getByRole('link')).toHaveText([/^Weekly salesDone2 runs/])
  await expect(page.locator('#task-targets')).toContainText(/Reused.*from/)
  await page.getByRole('button', { name: 'Run 2 of 2' }).click()
  await expect(dialog).toContainText('1 of 3 tasks reused')
  await dialog.getByRole('button', { name: 'report.md changed' }).click()
  await expect(dialog.locator('ins')).toHaveText('42')
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: 'Project menu' }).click()
  await page.getByRole('menuitem', { name: 'New project from its outputs' }).click()
  await expect(page.getByRole('list', { name: 'Attached files' })).toHaveText('report.md')
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('lisbon 41')
  await expect(page.getByRole('option')).toHaveText(['report.mdLisbon sold 41 units.Weekly sales'])
})
