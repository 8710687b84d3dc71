import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MusterError } from '../../contract/errors.ts'
import { parseServers, secretsOf } from './config.ts'

const server = '"files": { "command": "npx", "args": ["-y", "x", 3] }'

test.each([
  `{"mcpServers": {${server}}}`,
  `\uFEFF{\r\n// mine\r\n"servers": {${server}, "off": {"command": "x", "disabled": true},}}\r\n`,
  `{"mcp": {"servers": {${server}}}}`,
  `"mcpServers": {${server}}`,
  `${server},`,
  `\`\`\`json\n{${server}}\n\`\`\``,
])('reads %j', async (json) => {
  expect([...(await parseServers(json))]).toEqual([['files', { command: 'npx', args: ['-y', 'x', '3'], env: {} }]])
})

test.each([
  ['{\n"mcpServers": {\n"a" {}}}', 'line 3: colon expected'],
  ['{"mcpServers": {}}', 'names no server'],
  ['{"a": {"args": []}}', 'neither a command nor a url'],
  ['{"a": {"command": "x", "args": "y"}}', 'args'],
  ['{"a": {"url": "ftp://x"}}', 'not an http or https URL'],
  ['{"a": {"command": "x", "env": {"KEY": "${input:key}"}}}', 'placeholder ${input:key}'],
])('refuses %j', (json, cause) => expect(parseServers(json)).rejects.toThrow(cause))

test('any text gives servers or a clear refusal', async () => {
  await expect(parseServers('['.repeat(100_000))).rejects.toMatchObject({ code: 'limit' })
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.json(), fc.string()), (json) =>
      parseServers(json).then(
        ({ size }) => size > 0,
        (error) => error instanceof MusterError,
      ),
    ),
    { seed: 4, numRuns: 300 },
  )
})

test('keys are recognised wherever a configuration holds them', () => {
  const args =
    '-y @scope/token-server --api-key secret-1 --token=secret-2 postgres://me:secret-3@db/shop --header Authorization:secret-4 --root /home/keys'
  const env = { DATABASE_URL: 'mysql://me:secret-5@db', API_KEY: 'secret-6', COLOUR: 'dark green' }
  expect(secretsOf({ command: 'npx', args: args.split(' '), env }).sort()).toEqual(
    [1, 2, 3, 4, 5, 6].map((n) => `secret-${n}`),
  )
  expect(secretsOf({ url: 'https://wiki.test/?apiKey=secret-7&space=handbook', headers: {}, sse: false })).toEqual([
    'secret-7',
  ])
})
