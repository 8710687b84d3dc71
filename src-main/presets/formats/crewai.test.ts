import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { tempFolder } from '../../../tests/support/core.ts'
import { CREW, CREW_AGENTS, CREW_TASKS, writeFiles } from '../../../tests/support/team-files.ts'
import { readDrop } from '../import/read-drop.ts'

const read = (files: Record<string, unknown>) => readDrop([writeFiles(tempFolder(), files)])
const withTasks = (tasks: string) => read({ 'agents.yaml': CREW_AGENTS, 'tasks.yaml': tasks })
const agent = (role: string, more = {}) => ({ role, goal: 'Help', backstory: 'Long', ...more })

test('a classic project becomes a team and a plan, whatever else its folder holds', async () => {
  const { preset, leftOut } = await read({
    ...CREW,
    'src/city_guide/crew.py': `class C:\n  @agent\n  def scout(self):\n    return Agent(tools=[SerperDevTool(n=3, k=1), MapTool()])\n  def guide(self):\n    return Agent(\n # tools=[SerperDevTool()]\n)`,
    'out/result.json': '```json\nnot json',
    'README.md': '# City guide',
    ...Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`.venv/lib/${n}.yaml`, '{'])),
  })
  expect(preset).toMatchObject({
    name: 'City guide',
    agents: [
      {
        key: 'scout',
        role: '{city} Scout',
        skills: ['web'],
        systemPrompt: 'You have walked every street.\n\nYour goal: Find what is worth seeing in {city}',
      },
      { key: 'guide', role: 'Guide Writer', skills: undefined },
    ],
    plan: {
      inputs: { city: { label: 'City' } },
      tasks: [
        {
          key: 'scout_task',
          title: 'Scout',
          role: '{city} Scout',
          instructions: 'List ten places in {city}.\n\nExpected output: A list.',
        },
        { key: 'guide_task', role: 'Guide Writer', dependsOn: ['scout_task'], output: 'guide.md' },
      ],
    },
  })
  for (const left of ['MapTool', 'Model choices', 'places.md', 'crew.py', 'result.json'])
    expect(leftOut.join('\n')).toContain(left)
})

test('dependencies follow context, order and async_execution', async () => {
  const shape = fc.record({
    async_execution: fc.boolean(),
    context: fc.oneof(fc.constantFrom(undefined, null), fc.uniqueArray(fc.nat(7))),
  })
  const folder = tempFolder()
  await fc.assert(
    fc.asyncProperty(fc.array(shape, { minLength: 1, maxLength: 8 }), async (shapes) => {
      const tasks = shapes.map(({ context, async_execution }, at) => ({
        description: 'Do it',
        expected_output: 'It',
        async_execution,
        context: context && context.filter((n) => n < at).map((n) => `t${n}`),
      }))
      writeFiles(folder, {
        'agents.yaml': CREW_AGENTS,
        'tasks.yaml': stringify(Object.fromEntries(tasks.map((task, at) => [`t${at}`, task]))),
      })
      const { preset } = await readDrop([folder])
      const all = (at: number) => Array.from({ length: at }, (_, n) => `t${n}`)
      expect(preset.plan!.tasks.map(({ dependsOn }) => dependsOn)).toEqual(
        tasks.map(({ context, async_execution }, at) =>
          context === undefined && !async_execution ? all(at) : (context ?? []),
        ),
      )
    }),
    { seed: 6, numRuns: 50 },
  )
})

test('anchors, repeated keys, `yes` and braces that are no placeholders read as in Python', async () => {
  const { preset } = await read({
    'agents.yml':
      'shared: &shared\n  verbose: true\na:\n  <<: *shared\n  role: Old\n  role: New\n  goal: G\n  backstory: B\n',
    'tasks.yml':
      'a:\n  description: \'Give {"k": 1}, { x }, {1st} and {the-topic}\'\n  expected_output: E\n  human_input: yes\n',
  })
  expect(preset.agents).toMatchObject([{ role: 'New' }])
  expect(preset.plan!.tasks).toMatchObject([{ role: 'New', gate: expect.any(String) }])
  expect(Object.keys(preset.plan!.inputs!)).toEqual(['the-topic'])
})

test('agents with one role, or with a very long one, keep their own tasks', async () => {
  const long = 'Reader of things '.repeat(10).trim()
  const { preset } = await read({
    'crew.yaml': stringify({
      agents: { a: agent('Critic'), b: agent('critic'), c: agent(`${long} one`), d: agent(`${long} two`) },
      tasks: ['a', 'b', 'c', 'd'].map((key) => ({ description: 'D', expected_output: 'E', agent: key })),
    }),
  })
  const roles = preset.agents.map(({ role }) => role)
  expect(new Set(roles.map((role) => role.toLowerCase())).size).toBe(4)
  expect(preset.plan!.tasks.map(({ role }) => role)).toEqual(roles)
  expect(preset.agents[3]!.systemPrompt).toContain(`${long} two`)
})

test('two crews in one drop stay apart', async () => {
  const { preset } = await read({
    'a_agents.yaml': CREW_AGENTS,
    'a_tasks.yaml': CREW_TASKS,
    'b_agents.yaml': CREW_AGENTS,
    'b_tasks.yaml': CREW_TASKS,
  })
  expect(preset.plan!.tasks.map(({ key, role, dependsOn }) => [key, role, dependsOn])).toEqual([
    ['scout_task', '{city} Scout', []],
    ['guide_task', 'Guide Writer', ['scout_task']],
    ['scout_task-2', '{city} Scout 2', []],
    ['guide_task-2', 'Guide Writer 2', ['scout_task-2']],
  ])
})

test('crew.jsonc takes the agents that it names, its manager and its defaults', async () => {
  const { preset, leftOut } = await read({
    'crew.jsonc': `{ // the crew
      "name": "Pricing", "agents": ["pricer"], "manager_agent": "boss", "process": "hierarchical", "memory": true,
      "tasks": [{ "description": "Price {units} of {item}, see https://example.com", "expected_output": "E", "agent": "pricer", "tools": ["ScrapeWebsiteTool"] },],
      "inputs": { "units": 3 },
    }`,
    'agents/boss.json': agent('Boss', { llm: { api_key: 'sk-secret' } }),
    'agents/pricer.json': agent('Stale'),
    'agents/pricer.jsonc': agent('Pricer', { tools: ['custom:web_search'] }),
    'agents/unused.jsonc': agent('Unused'),
  })
  expect(preset).toMatchObject({
    name: 'Pricing',
    agents: [{ role: 'Pricer', supervisorKey: 'boss', skills: undefined }, { role: 'Boss' }],
    plan: {
      inputs: { units: { default: '3' }, item: { default: undefined } },
      tasks: [{ key: 'task_1', skills: ['web'] }],
    },
  })
  for (const left of ['memory', 'hierarchical', 'custom:web_search', 'unused.jsonc'])
    expect(leftOut.join('\n')).toContain(left)
  expect(JSON.stringify([preset, leftOut])).not.toContain('sk-secret')
})

test('agents without tasks are a team without a plan', async () => {
  const { preset, leftOut } = await read({ 'agents.yaml': CREW_AGENTS })
  expect(preset.plan).toBeUndefined()
  expect(leftOut.join()).toMatch(/placeholders.*city/)
})

test.for([
  [CREW_TASKS.replace('agent: guide', 'agent: gide'), /tasks\.yaml, line 9: There is no agent "gide"/],
  [
    CREW_TASKS.replace('agent: scout', 'context:\n    - guide_task'),
    /line 5: "context" names "guide_task", which is not an earlier/,
  ],
  [
    CREW_TASKS.replace('  description: Write a guide from the places.\n', ''),
    /line 6: The task "guide_task" has no "description"/,
  ],
  [`${CREW_TASKS}empty_task:\n`, /line 11: The task "empty_task" has no "description"/],
  [CREW_TASKS.replace('One page.', '{city}'), /line 8: "expected_output" must be text/],
  [CREW_TASKS.replace('One page.', 'Note: one page'), /tasks\.yaml, line 8: /],
  [CREW_TASKS.replace('  agent: guide', '\tagent: guide'), /tasks\.yaml, line 9: /],
  [
    Array.from({ length: 501 }, (_, n) => `t${n}: { description: D, expected_output: E }`).join('\n'),
    /line 501: .* at most 500 tasks/,
  ],
] as const)('a broken tasks file is refused with its line (%#)', async ([tasks, message]) => {
  await expect(withTasks(tasks)).rejects.toThrow(message)
})

test('missing pieces of a crew are named', async () => {
  await expect(read({ 'tasks.yaml': CREW_TASKS })).rejects.toThrow(/tasks\.yaml, line 1: These tasks need their agents/)
  await expect(read({ 'agents.yaml': 'a:\n  goal: G\n' })).rejects.toThrow(/line 1: The agent "a" has no "role"/)
  await expect(read({ 'crew.jsonc': '{\n"agents": [\n"lost"]}' })).rejects.toThrow(
    /line 3: .* needs agents\/lost\.jsonc/,
  )
})

test('values in quotes or brackets may go on at any indentation, as in Python', async () => {
  const tasks = `a:
  description: "Say \\"one\\",
  two,

three"
  expected_output: 'It''s
done' # all of it
b:
  description: |
    Like this:
    note: "stays
    as it is"
  expected_output: E
  context: [
  a
]
`
  expect((await withTasks(tasks)).preset.plan!.tasks).toMatchObject([
    { instructions: 'Say "one", two,\nthree\n\nExpected output: It\'s done' },
    { instructions: expect.stringContaining('note: "stays\nas it is"'), dependsOn: ['a'] },
  ])
  await expect(withTasks(`${tasks}  agent: nobody\n`)).rejects.toThrow(/line 17: There is no agent/)
  await expect(withTasks('a:\n  description: "Open\n  expected_output: "E"\n')).rejects.toThrow(/line 2: .*quote/)
})

test('crew.py gives the order, and the agents, context and files that the YAML lacks', async () => {
  const task = { description: 'D', expected_output: 'E' }
  const { preset } = await read({
    'config/agents.yaml': CREW_AGENTS,
    'config/tasks.yaml': stringify({ write: task, eat: { ...task, agent: 'finder', context: ['sights'] }, see: task }),
    'crew.py': `@CrewBase
class Guide:
    @agent
    def finder(self) -> Agent:
        return Agent(config=self.agents_config["scout"], tools=[SerperDevTool()])

    @task
    def sights(self) -> Task:
        return Task(config=self.tasks_config['see'], agent=self.finder())

    @task
    def eat(self) -> Task:
        return Task(config=self.tasks_config['eat'])  # agent=self.guide(),

    @task
    def write(self) -> Task:
        return Task(
            config=self.tasks_config['write'],
            agent=self.guide(),
            context=[self.eat()],
            human_input=True,
            output_file='out/guide.md'
        )

    @crew
    def crew(self) -> Crew:
        return Crew(agents=self.agents, tasks=self.tasks)
`,
  })
  expect(preset.agents[0]!.skills).toEqual(['web'])
  expect(preset.plan!.tasks).toMatchObject([
    { key: 'see', role: '{city} Scout', dependsOn: [] },
    { key: 'eat', role: '{city} Scout', dependsOn: ['see'] },
    { key: 'write', role: 'Guide Writer', dependsOn: ['eat'], output: 'guide.md', gate: expect.any(String) },
  ])
})

test('a spare tasks file, a note and other data beside a crew are left out', async () => {
  const { preset, leftOut } = await read({
    'config/agents.yaml': CREW_AGENTS,
    'config/tasks.yaml': CREW_TASKS,
    'config/tasks_old.yaml': CREW_TASKS,
    'knowledge/prices.md': '---\ndescription: Our prices\n---\nTen each.',
    // It would be refused if it were parsed.
    'data.json': '['.repeat(100_000),
  })
  expect([preset.agents.length, preset.plan!.tasks.length]).toEqual([2, 2])
  for (const left of ['tasks_old.yaml', 'prices.md', 'data.json']) expect(leftOut.join()).toContain(left)
})

test.for([
  ['', 'finder = SerperDevTool()', '[finder]'],
  ['finder = MapTool()', 'finder: Tool = crewai_tools.SerperDevTool(n=3)', '[finder]'],
  ['finder = SerperDevTool()', '', '[self.finder]'],
  ['finder = SerperDevTool()\nkit = [\n  finder,\n]', '', 'kit'],
  ['def finder(self) -> Tool:\n  return SerperDevTool()', '', '[self.finder()]'],
  ['from crewai_tools import SerperDevTool as Finder', '', '[Finder()]'],
])('a tool is found behind its name: %j', async ([above, within, tools]) => {
  const code = `${above}\ndef scout(self):\n  ${within}\n  return Agent(tools=${tools})`
  const { preset, leftOut } = await read({ 'agents.yaml': CREW_AGENTS, 'tasks.yaml': CREW_TASKS, 'crew.py': code })
  expect(preset.agents[0]!.skills).toEqual(['web'])
  expect(leftOut.join()).not.toContain('no counterpart')
})
