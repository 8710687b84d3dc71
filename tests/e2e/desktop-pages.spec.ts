import { createServer } from 'node:http'
import { expect, test } from '../support/e2e.ts'
import { onLoopback } from '../support/loopback.ts'
import { useTool } from '../support/model-server.ts'
import { planOf } from '../support/plans.ts'

test('a page that needs JavaScript is read without cookies, and reaches no host that the guard refuses', async ({
  openDesktop,
}) => {
  let connections = 0
  const closed = createServer((_, response) => response.end()).on('connection', () => connections++)
  const other = await onLoopback(closed)
  const html = `<link rel="preconnect" href="${other}"><main></main><iframe src="${other}"></iframe><script>
    document.cookie = 'own=1'
    fetch('${other}'); fetch('/moved'); fetch('/fees', { method: 'POST' }); open('${other}')
    new WebSocket('${other.replace('http', 'ws')}')
    const peer = new RTCPeerConnection({ iceServers: [{ urls: '${other.replace('http://', 'turn:')}?transport=tcp', username: 'a', credential: 'b' }] })
    peer.createDataChannel('a'); peer.setLocalDescription()
    fetch('/fees').then((reply) => reply.text()).then((text) => (document.querySelector('main').textContent = text))
  </script>`
  const seen: string[] = []
  const site = createServer(({ method, url, headers }, response) => {
    seen.push(`${method} ${url} ${headers.cookie ?? ''}`.trim())
    if (url === '/moved') return void response.writeHead(302, { location: other }).end()
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'given=1' })
    response.end(url === '/' ? html : 'The fee is 12 euros.')
  })
  const url = `${await onLoopback(site)}/`
  try {
    const { call, server } = await openDesktop({
      script: ({ turn }) => (turn ? 'Done' : useTool('web_fetch', { url })),
    })
    await call('web.setAllowedHosts', { hosts: [url] })
    const plan = planOf({ a: { skills: ['web'], instructions: `Read ${url}` } })
    await call('projects.create', { plan, start: true, review: false })
    await expect.poll(() => server.calls[1]?.last, { timeout: 30_000 }).toBeDefined()
    expect(server.calls[1]!.last).toContain('The fee is 12 euros.')
    expect([seen.sort(), connections]).toEqual([['GET /', 'GET /fees', 'GET /moved'], 0])
  } finally {
    for (const one of [site, closed]) one.close().closeAllConnections()
  }
})
