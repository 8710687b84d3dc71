import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { inPackage } from '../../src-main/hosts/paths.ts'
import { pastePicture } from '../support/drop.ts'
import { expect, test } from '../support/e2e.ts'
import { onLoopback } from '../support/loopback.ts'
import { startProcess } from '../support/muster-process.ts'
import { findElectron } from '../support/programs.ts'

test('the page gets the bridge and nothing else', async ({ openDesktop }) => {
  const { page, electron, run, scratch } = await openDesktop({ script: () => 'Text.' })
  await electron.evaluate(
    ({ shell, dialog, webContents }, exportTo) => {
      const handed: string[] = ((globalThis as any).handed = [])
      shell.openExternal = async (url) => void handed.push(`link ${url}`)
      shell.openPath = async (path) => (handed.push(`open ${path}`), '')
      shell.showItemInFolder = (path) => void handed.push(`reveal ${path}`)
      dialog.showSaveDialog = (async (_: unknown, { defaultPath }: any) => {
        handed.push(`save ${defaultPath.split(/[\\/]/).at(-1)}`)
        return { canceled: false, filePath: exportTo }
      }) as any
      webContents.getAllWebContents()[0]!.startDrag = ({ file, icon }: any) =>
        void handed.push(`drag ${file} ${icon.isEmpty() ? 'without' : 'with'} an icon`)
    },
    join(scratch, 'exported.md'),
  )
  const handed = () => electron.evaluate(() => (globalThis as any).handed.splice(0))
  const bridge = (name: string, input: unknown) =>
    page.evaluate(([name, input]) => (globalThis as any).muster.call(name, input), [name, input])

  let requests = 0
  const site = createServer((_, response) => (requests++, response.end())).unref()
  const url = `${await onLoopback(site)}/`

  await test.step('a pasted picture becomes a file', async () => {
    await page.evaluate(`location.hash = '#/new'`)
    await pastePicture(page.getByRole('textbox', { name: 'Brief' }))
    await expect(page.getByRole('button', { name: 'Remove image.png' })).toBeVisible()
  })

  await test.step('the pickers give files and a folder', async () => {
    const [file, folder] = [join(scratch, 'offer.txt'), join(scratch, 'code')]
    writeFileSync(file, 'An offer')
    mkdirSync(folder)
    await electron.evaluate(
      ({ dialog }, [file, folder]) => {
        dialog.showOpenDialog = (async (_: unknown, { properties }: any) => ({
          filePaths: [properties.includes('openDirectory') ? folder : file],
        })) as any
      },
      [file, folder],
    )
    await page.getByRole('button', { name: 'Attach files' }).click()
    await expect(page.getByRole('button', { name: 'Remove offer.txt' })).toBeVisible()
    await page.getByRole('button', { name: 'More options' }).click()
    await page.getByRole('button', { name: 'Choose' }).click()
    await expect(page.getByRole('textbox', { name: 'Git repository' })).toHaveValue(folder)
    await expect(page.getByRole('switch', { name: 'Include uncommitted changes' })).not.toBeChecked()
    await page.keyboard.press('Escape')
  })

  await test.step('no Node, scripts of its own, permissions or network', async () => {
    expect(await page.evaluate('[typeof require, typeof process, Object.keys(muster).sort().join()]')).toEqual([
      'undefined',
      'undefined',
      'call,pathForFile,subscribe',
    ])
    const preferences = await electron.evaluate(({ webContents }) =>
      (webContents.getAllWebContents()[0] as any).getLastWebPreferences(),
    )
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
    const inline = `document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))`
    expect(await page.evaluate(`${inline}; window.ran`)).toBeUndefined()
    expect(await page.evaluate('Notification.requestPermission()')).toBe('denied')
    expect(await page.evaluate(`fetch('${url}', { mode: 'no-cors' }).then(() => 'sent', () => 'refused')`)).toBe(
      'refused',
    )
  })

  await test.step('only web links open, and only outside', async () => {
    await page.evaluate(`open('file:///notes.txt'); open('${url}new'); void 0`)
    await expect.poll(handed).toEqual([`link ${url}new`])
    expect(electron.windows()).toHaveLength(1)
  })

  await test.step('a document is exported, opened, shown and dragged out, and a script is only shown', async () => {
    const { id: projectId, folder } = await run({
      plan: { tasks: [{ key: 'a', instructions: 'Go.', output: 'a.md' }] },
    })
    writeFileSync(join(folder, 'run.sh'), 'true')
    await bridge('host.open', { projectId, path: 'run.sh' })
    expect(await bridge('host.open', { projectId, path: '../../../muster.db' })).toMatchObject({ ok: false })
    expect(await bridge('host.open', { projectId })).toMatchObject({ ok: false, error: { code: 'invalid' } })
    expect(await handed()).toEqual([`reveal ${join(folder, 'run.sh')}`])

    await page.evaluate(`location.hash = '#/project/${projectId}/outputs/a.md'`)
    for (const name of ['Export…', 'Open', 'Show in folder']) {
      await page.getByRole('button', { name: 'More for this file' }).click()
      await page.getByRole('menuitem', { name, exact: true }).click()
      if (name === 'Export…') await expect.poll(handed).toEqual(['save a.md'])
      else await expect.poll(handed).toEqual([`${name === 'Open' ? 'open' : 'reveal'} ${join(folder, 'a.md')}`])
    }
    await expect.poll(() => readFileSync(join(scratch, 'exported.md'), 'utf8')).toContain('Text.')
    await page
      .getByTitle('a.md', { exact: true })
      .and(page.locator('[draggable=true]'))
      .first()
      .dispatchEvent('dragstart')
    await expect.poll(handed).toEqual([`drag ${join(folder, 'a.md')} with an icon`])
  })

  await test.step('another window cannot call, even with the preload', async () => {
    const reply = await electron.evaluate(async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } })
      await other.loadURL('data:text/html,')
      return other.webContents.executeJavaScript(`muster.call('projects.list', {})`).finally(() => other.destroy())
    }, inPackage('out/preload/index.cjs'))
    expect(reply).toMatchObject({ ok: false, error: { code: 'forbidden' } })
  })

  await test.step('the window cannot be led away', async () => {
    await page.evaluate(`location.href = '${url}away'; void 0`)
    await expect.poll(handed).toEqual([`link ${url}away`])
    expect(await page.evaluate('location.origin')).toBe('muster://app')
    expect(requests).toBe(0)
  })
  site.close()
})

test('the menu, the theme and a second launch all reach the one window', async ({ openDesktop }) => {
  const { page, electron, call, env, scratch } = await openDesktop()
  const enabled = (...ids: string[]) =>
    electron.evaluate(({ Menu }, ids) => ids.map((id) => Menu.getApplicationMenu()!.getMenuItemById(id)?.enabled), ids)
  await expect.poll(() => enabled('settings', 'graph', 'import-team-files')).toEqual([true, false, true])
  await electron.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('settings')!.click())
  await expect(page.getByRole('heading', { name: 'Settings', level: 1 })).toBeVisible()

  await call('settings.update', { theme: 'dark' })
  await expect.poll(() => electron.evaluate(({ nativeTheme }) => nativeTheme.shouldUseDarkColors)).toBe(true)

  const agents = [{ key: 'a', name: 'Ada', role: 'writer', systemPrompt: 'Write.', color: '#336699' }]
  writeFileSync(join(scratch, 'desk.team.json'), JSON.stringify({ name: 'News desk', agents }))
  const second = startProcess([findElectron()!, inPackage('.'), 'desk.team.json'], env, { cwd: scratch })
  expect((await second.ended).status).toBe(0)
  await expect(page.getByRole('dialog')).toContainText('Ada')
  expect(electron.windows()).toHaveLength(1)
})

test('a database that will not open is explained and left alone', async ({ display }, { outputDir }) => {
  const file = test.info().outputPath('muster.db')
  writeFileSync(file, 'This is not a database. '.repeat(100))
  const app = startProcess([findElectron()!, inPackage('.')], { ...display.env, MUSTER_HOME: outputDir })
  await app.prints(/muster\.db cannot be opened.*Restore it from a backup/).finally(app.kill)
  expect(readFileSync(file, 'utf8')).toBe('This is not a database. '.repeat(100))
})

test("a project's drafts outlive a reload outside local storage, and its archive is saved", async ({ openDesktop }) => {
  const { page, electron, call, scratch } = await openDesktop({ script: () => 'Text.' })
  const { id: projectId } = await call('teams.create', { mode: 'chat' })
  await page.evaluate(`location.hash = '#/project/${projectId}'`)
  const box = page.getByRole('textbox', { name: 'Message' })
  await box.fill('Unsent words')
  await page.reload()
  await expect(box).toHaveValue('Unsent words')
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('Unsent')

  const path = join(scratch, 'chat.muster')
  await electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath })
  }, path)
  const saved = await page.evaluate(`muster.call('host.exportProject', { projectId: '${projectId}' })`)
  expect([saved, await call('projects.import', { path })]).toMatchObject([{ ok: true }, { mode: 'chat' }])
})
