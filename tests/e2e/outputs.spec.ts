import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import type { Page } from 'playwright'
import { readDocument, renderDocument } from '../../src-main/documents/documents.ts'
import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { onLoopback } from '../support/loopback.ts'
import { PASSED, type Script, useTool } from '../support/model-server.ts'

const REPORT = `# Market

We advise a pilot in Tampere. See https://example.org/invented.

\`\`\`chart
{"type":"bar","title":"Units sold","labels":["Sweden","Finland"],"series":[{"values":[215,196]}]}
\`\`\``

const writer: Script = ({ kind, prompt, turn }) => {
  if (kind === 'review') return PASSED
  if (!prompt.includes('# Changes asked for')) return REPORT
  if (turn === 0) return useTool('files_read', { path: 'report.docx' })
  return turn === 1 ? useTool('files_edit', { path: 'report.docx', old: 'Tampere', new: 'Oulu' }) : 'Moved the pilot.'
}

const showOutputs = (page: Page, projectId: string) => page.evaluate(`location.hash = '#/project/${projectId}/outputs'`)

test('an output is read with its receipt, changed, compared and restored', async ({ openApp }) => {
  const { page, run } = await openApp({ script: writer })
  const project = await run({
    review: true,
    plan: { tasks: [{ key: 'write', instructions: 'Write.', output: 'report.docx' }] },
  })
  await showOutputs(page, project.id)
  await expect(page.getByRole('img', { name: 'Page 1' })).toHaveJSProperty('naturalWidth', 1500)
  await expectAccessible(page)
  await page.getByRole('tab', { name: 'Text' }).click()
  await expect(page.getByRole('figure', { name: 'Units sold' })).toContainText('215')
  await expectAccessible(page)

  await page.getByRole('button', { name: /Check before sending 1 check failed/ }).click()
  await expect(page.getByRole('region', { name: 'Checks' })).toContainText('Cites https://example.org/invented')
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Ask for changes' }).click()
  await page.getByLabel('What should change?').fill('Move the pilot to Oulu.')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByRole('deletion')).toHaveText('Tampere')
  await expect(page.getByRole('insertion')).toHaveText('Oulu')
  await expectAccessible(page)

  await page.getByRole('combobox', { name: 'Version' }).click()
  await page.getByRole('option', { name: /Version 1/ }).click()
  await page.getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByRole('insertion')).toHaveText('Tampere')
  await page.getByRole('tab', { name: 'Preview' }).click()
  await expect(page.getByRole('button', { name: /Changed since it was checked.*Receipt/ })).toBeVisible()

  await page.getByRole('button', { name: 'Ask for changes' }).click()
  await page.getByLabel('What should change?').fill('Oulu after all.')
  await page.getByRole('button', { name: 'Make changes' }).click()
  await expect(page.getByText('You have edited report.docx')).toBeVisible()
  await page.getByRole('button', { name: 'Change it anyway' }).click()
  await expect(page.getByRole('insertion')).toHaveText('Oulu')

  const download = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Download' }).click()
  expect(readFileSync(await (await download).path())).toEqual(readFileSync(join(project.folder, 'report.docx')))
})

test("an agent's page runs no script and loads nothing, and attached files are previewed", async ({ openApp }) => {
  let connections = 0
  const site = createServer((_, response) => response.end()).on('connection', () => connections++)
  const url = `${await onLoopback(site.unref())}/`
  const html = `<meta http-equiv="refresh" content="0;url=${url}"><link rel="preconnect" href="${url}"><style>h1{background:url(${url})}</style>
    <h1>Offer</h1><img src="${url}" alt=""><a href="${url}">More</a><script>document.querySelector('h1').textContent = 'Ran'</script>`
  const { page, run, scratch } = await openApp({ script: () => html })
  const project = await run({ plan: { tasks: [{ key: 'page', instructions: 'Write.', output: 'offer.html' }] } })
  await showOutputs(page, project.id)
  await page.frameLocator('iframe').getByText('More').click()
  await expect(page.frameLocator('iframe').getByRole('heading')).toHaveText('Offer')

  writeFileSync(join(scratch, 'sales.csv'), 'Sales\n\nDay;Sum\n17.02.2031;1.250,50')
  writeFileSync(join(scratch, 'torn.pdf'), '%PDF-1.4')
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Attach files' }).click()
  await (await chooser).setFiles([join(scratch, 'sales.csv'), join(scratch, 'torn.pdf')])
  await page.getByRole('button', { name: 'sales.csv' }).click()
  await expect(page.getByRole('cell')).toHaveText(['2031-02-17', '1250.50'])
  await page.keyboard.press('ArrowDown')
  await expect(page.getByText('inputs/torn.pdf is damaged')).toBeVisible()
  expect(connections).toBe(0)
  site.close()
})

// The workers of the Electron that the tests use are too old for slides and workbooks, which check-packages.ts writes.
test('the desktop app writes Word and PDF files', async ({ openDesktop }) => {
  const { run } = await openDesktop({ script: () => REPORT })
  const tasks = ['docx', 'pdf'].map((key) => ({ key, instructions: 'Write.', output: `report.${key}` }))
  const { folder } = await run({ plan: { tasks } })
  for (const { output } of tasks) expect((await readDocument(join(folder, output))).text).toContain('Units sold')
})

test('the preview shows real pages, slides and sheets', async ({ openApp }) => {
  const { page, run } = await openApp({ script: () => REPORT })
  const tasks = ['pdf', 'pptx', 'xlsx'].map((key) => ({ key, instructions: 'Write.', output: `report.${key}` }))
  await showOutputs(page, (await run({ plan: { tasks } })).id)
  for (const [name, shown] of [
    ['report.pdf', page.getByRole('img', { name: 'Page 1' })],
    ['report.pptx', page.getByRole('img', { name: 'Slide 1' })],
    ['report.xlsx', page.getByRole('region', { name: 'Preview' }).getByText('Units sold')],
  ] as const) {
    await page.getByRole('button', { name }).click()
    await expect(shown).toBeVisible()
  }
  await expect(page.getByRole('region', { name: 'Preview' }).locator('canvas').first()).toBeVisible()
})

test('a note reaches a running task, and a click on a citation opens its source or its calculation', async ({
  openApp,
}) => {
  const noted = Promise.withResolvers<void>()
  const report = `# Cleaning\n\nHolidays cost 9% more.[^a] Three years cost £153,000.[^b] Rivals ask £777.\n\n[^a]: terms.pdf, p. 1: "carries a surcharge of 9%"\n[^b]: Calculation 1: 36 monthly fees`
  const { page, call, server } = await openApp({
    script: async ({ turn }) =>
      turn === 0 ? noted.promise.then(() => useTool('run_js', { code: '4250 * 36' })) : report,
  })
  const terms = test.info().outputPath('terms.pdf')
  const clauses =
    '# Terms\n\nThe fee is £4,250 a month. Work on public holidays carries a surcharge of 9%. VAT is extra.'
  writeFileSync(terms, (await renderDocument('terms.pdf', clauses)).bytes)
  const plan = { tasks: [{ key: 'write', instructions: 'Write.', output: 'report.docx' }] }
  const { id } = await call('projects.create', { plan, attachments: [terms], start: true, review: false })
  await expect.poll(() => server.calls.length).toBe(1)
  await page.evaluate(`location.hash = '#/project/${id}'`)
  await page.getByRole('button', { name: 'Send a note' }).click()
  await page.getByRole('textbox', { name: 'Send a note to the whole run' }).fill('Use pounds.')
  await page.getByRole('button', { name: 'Send note' }).click()
  await expect(page.getByText('Note to the whole run', { exact: true })).toBeVisible()
  noted.resolve()
  await expect.poll(() => server.calls[1]?.last).toContain('Use pounds.')

  await showOutputs(page, id)
  // The footnote's mark in the text comes before its number at the foot of the page.
  const mark = page
    .getByTitle(/^terms\.pdf, p\. 1/)
    .locator('span')
    .nth(-2)
  await mark.click()
  const dialog = page.getByRole('dialog', { name: /^(terms\.pdf|Calculation 1)$/ })
  await expect(dialog.getByRole('img', { name: 'Page 1 of terms.pdf' })).toBeVisible()
  await expect(dialog.locator('mark').first()).toBeVisible()
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await page.getByRole('tab', { name: 'Text' }).click()
  await page.getByRole('button', { name: '2', exact: true }).click()
  await expect(dialog).toContainText('4250 * 36')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: /1 figure without a source/ }).click()
  await expect(page.getByText('£777 in "Rivals ask £777."')).toBeVisible()
})
