import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { SERVED_URL } from '../support/muster-process.ts'

async function served() {
  const cli = await testCli(() => '<h1>Hello</h1>')
  const url = new URL(await cli.start(['serve', '--port', '0']).prints(SERVED_URL))
  const authorization = `Bearer ${url.searchParams.get('token')}`
  const send = (path: string, init: RequestInit = {}) =>
    fetch(url.origin + path, { headers: { authorization }, ...init })
  const post = async (path: string, body: string | FormData): Promise<any> =>
    (await send(path, { method: 'POST', body })).json()
  return { ...cli, url, authorization, send, post }
}

test('answers only its own page, with the token', async () => {
  const { url, authorization, send, post, muster } = await served()
  const statusWith = async (headers: Record<string, string>, path = '/api/events') => {
    const [response] = await once(get(url.origin + path, { headers }), 'response')
    response.destroy()
    return response.statusCode
  }
  expect(await statusWith({ authorization, origin: url.origin })).toBe(200)
  expect(await statusWith({})).toBe(403)
  expect(await statusWith({}, '/')).toBe(403)
  expect(await statusWith({ authorization: 'Bearer wrong' })).toBe(403)
  expect(await statusWith({ authorization, host: `elsewhere.test:${url.port}` })).toBe(403)
  expect(await statusWith({ authorization, origin: 'http://elsewhere.test' })).toBe(403)
  expect(await statusWith({ authorization, origin: 'null' })).toBe(403)
  expect(await statusWith({}, '/assets/..%2f..%2f..%2fpackage.json')).toBe(403)

  expect((await send('/')).headers.get('content-security-policy')).toContain("script-src 'self' 'wasm-unsafe-eval';")
  expect(await post('/api/call/projects.list', '{')).toMatchObject({ ok: false, error: { code: 'invalid' } })
  expect(await post('/api/call/constructor', '{}')).toMatchObject({ ok: false, error: { code: 'not_found' } })
  const second = await muster('serve', '--port', url.port)
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining(`Port ${url.port} cannot be used`) })
})

test("streams another process's changes, and serves an output only as a download", async () => {
  const { send, muster, plan } = await served()
  const stream = (await send('/api/events')).body!.pipeThrough(new TextDecoderStream())
  const { id } = (await muster(...plan(task('page', { output: "l'été.html" })), '--json')).json()
  let heard = ''
  for await (const text of stream) if ((heard += text).includes('"type":"done"')) break
  expect(heard).toContain(`"type":"project.updated","project":{"id":"${id}"`)

  const download = await send(`/api/file?projectId=${id}&path=${encodeURIComponent("l'été.html")}`)
  expect(download.headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''l%27%C3%A9t%C3%A9.html")
  expect(await download.text()).toContain('Hello')
  expect((await send(`/api/file?projectId=${id}&path=../../../muster.db`)).ok).toBe(false)
})

test('uploads keep their folders and never replace each other', async () => {
  const { post } = await served()
  const upload = (...files: [name: string, text: string][]) => {
    const form = new FormData()
    for (const [name, text] of files) form.append('file', new Blob([text]), name)
    return post('/api/upload', form)
  }
  const { value } = await upload(['crew/config/a.yaml', 'A'], ['crew/b.md', 'B'], ['ü.txt', '1'], ['ü.txt', '2'])
  expect(value.map((path: string) => basename(path))).toEqual(['crew', 'ü.txt', 'ü.txt'])
  const read = (...path: string[]) => readFileSync(join(...path), 'utf8')
  expect([read(value[0], 'config/a.yaml'), read(value[1]), read(value[2])]).toEqual(['A', '1', '2'])
  expect(await upload(['../outside.txt', 'x'])).toMatchObject({ ok: false, error: { code: 'invalid' } })
})

test.runIf(process.platform === 'linux').for([
  ['', 'there is no display'],
  [':99', 'Electron stopped with status 127'],
])('where the app cannot open, muster says why in one line and serves (DISPLAY=%s)', async ([display, cause]) => {
  const { start, cwd } = await testCli()
  writeFileSync(join(cwd, 'electron'), '#!/bin/sh\nexit 127', { mode: 0o755 })
  const opened = start([], { DISPLAY: display, WAYLAND_DISPLAY: undefined, ELECTRON_OVERRIDE_DIST_PATH: cwd })
  expect((await fetch(await opened.prints(SERVED_URL))).status).toBe(200)
  opened.child.kill('SIGINT')
  const { status, stderr } = await opened.ended
  expect(status).toBe(0)
  expect(stderr).toBe(`The desktop app cannot open (${cause}), so Muster runs in your browser.\n`)
})
