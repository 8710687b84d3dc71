import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { steps } from '../../../tests/support/team-scripts.ts'
import { testServer, testTools } from '../../../tests/support/tools.ts'
import { cleanHost, isPublic } from './address.ts'
import { webFetch } from './fetch.ts'

const LINKS = `<p>A \` and <a href="/A_(b)">one</a> <a href="my file.pdf">two</a> <a href="?a=1&b=2"><code>3</code></a>を見る
<code>a[0](b)</code></p><pre>handlers[i](event)</pre>`

/** Every name leads to the test's own server, and only `site.test` and `other.test` are allowed. */
async function withSite(project = {}) {
  const tools = await testTools(project)
  const site = await testServer(({ url }, response) => {
    if (url!.startsWith('/to/'))
      return void response.writeHead(302, { location: decodeURIComponent(url!.slice(4)) }).end()
    if (url === '/loop') return void response.writeHead(302, { location: '/loop' }).end()
    if (url === '/missing') return void response.writeHead(404).end('Not here')
    if (url === '/long') return void response.end('line of text\n'.repeat(1000))
    if (url === '/picture') return void response.writeHead(200, { 'content-type': 'image/png' }).end(Buffer.from([137]))
    if (url === '/links') return void response.writeHead(200, { 'content-type': 'text/html' }).end(LINKS)
    if (url === '/packed')
      return void response
        .writeHead(200, { 'content-encoding': 'gzip' })
        .end(gzipSync(Buffer.alloc(31 * 2 ** 20), { level: 1 }))
    response.writeHead(200, { 'content-type': 'text/html; charset=ISO-8859-1' })
    response.end(
      Buffer.from(
        '<title>Menu</title><script>hidden()</script><p>The café is open. <a href="/next?a=1">More</a></p>',
        'latin1',
      ),
    )
  })
  const at = (host: string, path = '/') => `http://${host}:${site.port}${path}`
  await tools.methods['web.setAllowedHosts']({ hosts: [at('Site.test'), 'other.test'] })
  const tool = webFetch(tools.services, async () => ['127.0.0.1'])
  return {
    ...tools,
    site,
    at,
    fetch: (url: string, offset?: number) => tools.run(tool, { url, offset }),
    asks: (url: string) => tools.approval(tool, { url }),
  }
}

describe('the address guard', () => {
  test('knows public addresses from all others', async () => {
    const others =
      '127.0.0.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 224.0.0.1 ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::'
    for (const address of others.split(' ')) expect([address, await isPublic(address)]).toEqual([address, false])
    expect([await isPublic('93.184.216.34'), await isPublic('2606:2800:220:1::1')]).toEqual([true, true])
  })

  test('refuses this computer by any name, also after a redirect', async () => {
    const { fetch, at, site } = await withSite()
    for (const host of [
      '127.0.0.1',
      '2130706433',
      '0x7f.1',
      '[::ffff:127.0.0.1]',
      'inside.test',
      'site.test.inside.test',
    ]) {
      expect((await fetch(at(host, '/secret'))).text).toContain('private network')
      expect((await fetch(at('site.test', `/to/${encodeURIComponent(at(host, '/secret'))}`))).text).toContain(
        'private network',
      )
    }
    expect(site.requests).not.toContain('/secret')
    expect((await fetch(at('site.test', '/to/file%3A%2F%2F%2Fx'))).text).toContain('not an http or https URL')
  })

  test('takes a host in any form that people type', () => {
    expect([' Wiki.Example ', 'https://wiki.example/a?b', 'localhost:80', '[::1]:3000'].map(cleanHost)).toEqual([
      'wiki.example',
      'wiki.example',
      'localhost:80',
      '[::1]:3000',
    ])
    for (const text of ['', 'a b', '*', 'ftp://x']) expect(() => cleanHost(text)).toThrow('is not a host')
  })
})

describe('web_fetch', () => {
  test('gives readable text with whole links, and records only what it really got', async () => {
    const { fetch, at, workspace, projectId } = await withSite()
    const { text } = await fetch(at('site.test', '/to/%2Fmenu#top'))
    expect(text).toContain(`The café is open. [More](${at('site.test', '/next?a=1')})`)
    expect(text).not.toContain('hidden')
    expect((await fetch(at('site.test', '/missing'))).text).toContain('status 404')
    expect((await fetch(at('site.test', '/loop'))).text).toContain('redirects more than')
    expect((await fetch(at('site.test', '/packed'))).text).toContain('larger than 30 MB')
    expect(workspace.sources(projectId).map(({ source }) => source)).toEqual([
      at('site.test', '/menu'),
      at('site.test', '/to/%2Fmenu'),
    ])
  })

  test('every link can be followed as it stands, and code stays as it is', async () => {
    const { fetch, asks, at, put } = await withSite()
    const { text } = await fetch(at('site.test', '/links'))
    put({ 'dropped.txt': 'private' })
    for (const link of ['/A_(b)', '/my%20file.pdf', '/links?a=1&b=2'].map((path) => at('site.test', path))) {
      expect(text).toContain(`](${link})`)
      expect(await asks(link)).toBeUndefined()
    }
    expect(text).toContain('`a[0](b)`\n\n```\nhandlers[i](event)\n```')
  })

  test('what is no text is named by its address and type', async () => {
    const { fetch, at } = await withSite()
    expect((await fetch(at('site.test', '/picture'))).text).toContain('/picture (image/png) is damaged')
  })

  test('downloads a long page once', async () => {
    const { fetch, at, site } = await withSite()
    const offset = Number(/offset (\d+)/.exec((await fetch(at('site.test', '/long'))).text)![1])
    expect((await fetch(at('site.test', '/long'), offset)).text).toContain('This is the end')
    expect(site.requests).toEqual(['/long'])
  })

  test('a URL that the model composed needs approval, also with nothing attached, and no other URL does', async () => {
    const { fetch, asks, at } = await withSite({ brief: 'See (http://site.test/report_(2031)).' })
    expect(await asks(at('site.test', '/?salary=91000'))).toMatchObject({ always: true })
    await fetch(at('site.test'))
    expect(await asks('http://site.test/report_(2031)#part')).toBeUndefined()
    expect(await asks(at('site.test', '/next?a=1'))).toBeUndefined()
    expect(await asks(at('site.test', '/next?a=private'))).toMatchObject({
      grant: { key: expect.stringContaining('web:site.test') },
      always: true,
    })
  })

  test('a local-only project asks once for each host, also the one behind a redirect', async () => {
    const { fetch, asks, at, site } = await withSite({ localOnly: true })
    expect(await asks(at('site.test'))).toMatchObject({ always: true })
    expect((await fetch(at('site.test', `/to/${encodeURIComponent(at('other.test', '/there'))}`))).text).toContain(
      'on another host',
    )
    expect(site.requests).not.toContain('/there')
    expect((await asks(at('site.test', '/more')))?.question).not.toContain('local only')
    expect(await asks(at('other.test', '/there'))).toMatchObject({ always: true })
  })
})

test("the URLs in the user's own plan and answers need no approval, also in a copy of the project", async () => {
  const site = await testServer((_, response) => void response.end('Open.'))
  const fetches = ['/planned', '/answered', '/composed'].map((path) => useTool('web_fetch', { url: site.url + path }))
  const { call, run, settled } = await testEngine(steps(useTool('ask_user', { question: 'Where?' }), ...fetches))
  await call('web.setAllowedHosts', { hosts: [site.url] })
  const { projectId } = await run({
    plan: planOf({ a: { instructions: `Read ${site.url}/planned.`, skills: ['web'] } }),
  })
  for (const id of [projectId, (await call('projects.duplicate', { projectId, again: true })).id]) {
    const [question] = (await settled(id)).signals
    await call('signals.answer', { signalId: question!.id, action: 'done', note: `${site.url}/answered` })
    expect((await settled(id)).signals).toMatchObject([
      { detail: { call: { input: { url: `${site.url}/composed` } } } },
    ])
  }
  expect(site.requests).toEqual(['/planned', '/answered', '/planned', '/answered'])
})

describe('web_search', () => {
  const found = { url: 'https://found.test/a', title: 'Found' }
  test.each([
    ['searxng', undefined, '/search?q=caf%C3%A9+%26+tea&format=json', { results: [{ ...found, content: 'Snippet' }] }],
    [
      'brave',
      'x-subscription-token',
      '/res/v1/web/search?q=caf%C3%A9+%26+tea',
      { type: 'search', web: { results: [{ ...found, description: 'Snippet' }] } },
    ],
    ['tavily', 'authorization', '/search', { results: [{ ...found, content: 'Snippet' }] }],
  ] as const)('%s', async (service, header, path, reply) => {
    const { methods, run, approval, put, home } = await testTools()
    const server = await testServer(({ headers }, response) => {
      response.writeHead(header && !headers[header]?.includes('the-key') ? 401 : 200).end(JSON.stringify(reply))
    })
    await methods['web.setSearch']({ service, url: server.url, apiKey: 'the-key' })
    expect((await run('web_search', { query: 'café & tea' })).text).toBe('Found\nhttps://found.test/a\nSnippet')
    expect(server.requests.at(-1)).toContain(path)
    expect(readFileSync(join(home, 'muster.db-wal'), 'latin1')).not.toContain('the-key')

    expect(await approval('web_search', { query: 'x' })).toBeUndefined()
    put({ 'inputs/a.txt': 'private' })
    expect((await approval('web_search', { query: 'x' }))?.question).toContain('content from your files')
    expect(await approval('web_fetch', { url: found.url })).toBeUndefined()
  })

  test('a query is cut to the 50 words that Brave takes, and a used-up plan is not blamed on the key', async () => {
    const { methods, run } = await testTools()
    let status = 200
    const server = await testServer((_, response) => void response.writeHead(status).end('{"type":"search"}'))
    await methods['web.setSearch']({ service: 'brave', url: server.url, apiKey: 'key' })
    status = 432
    expect((await run('web_search', { query: 'a '.repeat(60) })).text).toContain('quota is used up')
    expect(server.requests.at(-1)).toContain(`?q=${'a+'.repeat(49)}a&`)
  })

  test('a wrong key is not saved, and a saved one goes to no other address', async () => {
    const { methods } = await testTools()
    const server = await testServer(
      ({ headers }, response) =>
        void response.writeHead(headers.authorization === 'Bearer good' ? 200 : 401).end('{"results":[]}'),
    )
    await expect(methods['web.setSearch']({ service: 'tavily', url: server.url, apiKey: 'bad' })).rejects.toThrow(
      'status 401',
    )
    expect((await methods['web.get']({})).search).toBeNull()
    await methods['web.setSearch']({ service: 'tavily', url: server.url, apiKey: 'good' })
    await expect(methods['web.setSearch']({ service: 'tavily', url: `${server.url}/other` })).rejects.toThrow(
      'needs a key',
    )
  })
})
