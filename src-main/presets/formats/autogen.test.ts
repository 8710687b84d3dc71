import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { readDrop } from '../import/read-drop.ts'

const read = (value: unknown) => readDrop([writeFiles(tempFolder(), { 'team.json': value })])
const agent = (kind: string, config: object) => ({
  provider: `autogen_agentchat.agents.${kind}`,
  component_type: 'agent',
  config,
})
const team = (label: string, ...participants: object[]) => ({ component_type: 'team', label, config: { participants } })
const writer = agent('AssistantAgent', { name: 'writer', system_message: 'Write.' })

test('participants become agents, also from nested teams, without the human, the keys or the code', async () => {
  const tools = [{ config: { name: 'fetch_webpage', source_code: 'import os' } }, { config: { name: 'send_mail' } }]
  const reading = await read(
    team(
      'Newsroom_17419',
      agent('UserProxyAgent', { name: 'me' }),
      agent('AssistantAgent', {
        name: 'finder',
        description: 'Finds things.',
        system_message: null,
        model_client: { config: { api_key: 'sk-secret' } },
        workbench: [{ config: { tools } }],
      }),
      agent('SocietyOfMindAgent', { name: 'inner', team: team('Inner', writer) }),
    ),
  )
  expect(reading.preset).toMatchObject({
    name: 'Newsroom',
    agents: [
      { name: 'finder', systemPrompt: 'Finds things.', skills: ['web'] },
      { name: 'writer', role: 'Writer', systemPrompt: 'Write.' },
    ],
  })
  expect(reading.leftOut.join('\n')).toMatch(/human proxy.*: me\.[^]*send_mail/)
  expect(JSON.stringify(reading)).not.toMatch(/sk-secret|import os/)
})

test.for([
  ['a gallery', { components: { teams: [team('First', writer), team('Second', writer, writer)] } }],
  ['a database row', { id: 3, component: team('First', writer) }],
  ['a single agent', writer],
  [
    'an early Studio file',
    {
      name: 'First',
      participants: [
        { name: 'writer', agent_type: 'AssistantAgent', system_message: 'Write.' },
        { name: 'me', agent_type: 'UserProxyAgent' },
      ],
    },
  ],
] as const)('%s is read', async ([, value]) => {
  expect((await read(value)).preset.agents).toMatchObject([{ name: 'writer', systemPrompt: 'Write.' }])
})

test('a team that cannot be used is refused with its line', async () => {
  await expect(read(team('T', agent('UserProxyAgent', { name: 'me' })))).rejects.toThrow(/line 5: .* no participant/)
  await expect(read(team('T', agent('AssistantAgent', {})))).rejects.toThrow(/line 6: This participant has no "name"/)
  await expect(read('{\n"component_type": "team"\n"config": {}}')).rejects.toThrow(/team\.json, line 3: comma expected/)
})

test('a team dumped from code is named after its folder, and its code executor can run commands', async () => {
  const team = {
    provider: 'autogen_agentchat.teams.SelectorGroupChat',
    label: 'SelectorGroupChat',
    description: 'What the class does.',
    config: { participants: [{ provider: 'autogen_agentchat.agents.CodeExecutorAgent', config: { name: 'runner' } }] },
  }
  const { preset } = await readDrop([writeFiles(tempFolder(), { 'data_lab/team.json': team })])
  expect(preset).toMatchObject({ name: 'Data lab', description: undefined, agents: [{ skills: ['shell'] }] })
})

test('an early gallery, with its teams under "items", is read too', async () => {
  const early = (name: string) => ({
    component_type: 'team',
    name,
    participants: [{ component_type: 'agent', name: 'writer' }],
  })
  const { preset, leftOut } = await read({
    name: 'Gallery',
    items: { teams: [early('press'), early('radio')], components: {} },
  })
  expect(preset).toMatchObject({ name: 'press', agents: [{ name: 'writer' }] })
  expect(leftOut).toContain('The other teams of the gallery: radio.')
})
