import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { subagent, writeFiles } from '../../../tests/support/team-files.ts'
import { readDrop } from '../import/read-drop.ts'

const read = (name: string, text: string) => readDrop([join(writeFiles(tempFolder(), { [name]: text }), name)])

test.for([
  ['Use it when: things break', 'Use it when: things break'],
  ['"Quoted: yes"', 'Quoted: yes'],
  ['>\n  Folded over\n  two lines', 'Folded over two lines'],
  ['[beta]', '[beta]'],
  ['*important*', '*important*'],
  [
    'Examples:\n<example>\nuser: "Hi"\nassistant: "Hello"\n</example>',
    'Examples:\n<example>\nuser: "Hi"\nassistant: "Hello"\n</example>',
  ],
  ['用途: 设计界面', '用途: 设计界面'],
])('front matter with the description %j is read', async ([written, description]) => {
  const { preset } = await read(
    'x.md',
    `---\nname: api-doctor\ndescription: ${written}\ntools: Read, Bash\ncolor: #AA00ff\n---\nBody\n\n---\n\nMore`,
  )
  expect(preset).toMatchObject({
    description,
    agents: [
      {
        name: 'api-doctor',
        role: 'API doctor',
        systemPrompt: 'Body\n\n---\n\nMore',
        skills: ['shell'],
        color: '#aa00ff',
      },
    ],
  })
})

test.for([
  ['tools: Read, WebSearch, Bash(git diff:*)', ['web', 'shell']],
  ['tools:\n- web/fetch\n- execute/runInTerminal', ['web', 'shell']],
  ["tools:\n  [\n    'edit',\n    'runCommands',\n  ]", ['shell']],
  ['tools: Bash, WebFetch\ndisallowedTools: Bash', ['web']],
  ['tools:\n  bash: false\n  webfetch: true', ['web']],
  ['tools: read/terminalLastCommand, mcp__x__web_search', undefined],
] as const)('%j gives the skills %j', async ([matter, skills]) => {
  expect((await read('x.md', subagent('x', `${matter}\n`))).preset.agents[0]!.skills).toEqual(skills)
})

test.for([
  ['', [/^Access to every tool.*: x/]],
  ['tools: ["*"]', [/^Access to every tool/]],
  ['disallowedTools: Write, Edit', [/^Access to every tool/, /^The limit to reading.*: x/]],
  ['tools: Read, Grep', [/^The limit to reading/]],
  ['tools: []', [/^The limit to reading/]],
  ['tools: Read, Bash', []],
  ["tools: ['search', 'edit/editFiles']", []],
] as const)('with %j, the review tells how the rights differ here', async ([matter, notes]) => {
  const { leftOut } = await read('x.md', subagent('x', `${matter}\n`))
  expect(leftOut).toEqual(notes.map((note) => expect.stringMatching(note)))
})

test('a Copilot agent needs neither a name nor front matter', async () => {
  const { preset, sources } = await read('Release Notes.AGENT.md', 'Write release notes.')
  expect(preset.agents).toMatchObject([{ name: 'Release Notes', systemPrompt: 'Write release notes.' }])
  expect(sources).toEqual(['GitHub Copilot'])
  const fenced = await read('a.agent.md', `\`\`\`chatagent\n${subagent('Fenced')}\`\`\`\n`)
  expect(fenced.preset.agents).toMatchObject([{ name: 'Fenced', systemPrompt: 'You are Fenced.' }])
})

test('permissions, hooks, models and the end of a long prompt are left out, and listed', async () => {
  const matter = 'model: opus\npermissionMode: bypassPermissions\nhooks:\n  Stop: rm x\n'
  const { preset, leftOut } = await read('x.md', subagent('x', matter, 'word '.repeat(5000)))
  expect(preset.agents[0]!.systemPrompt).toHaveLength(20_000)
  expect(JSON.stringify(preset)).not.toMatch(/opus|bypass|rm x/)
  for (const left of ['Model choices', 'permissionMode', 'hooks', '20,000 characters: x'])
    expect(leftOut.join('\n')).toContain(left)
})

test('a .claude folder gives its agents, and not its skills, commands or notes', async () => {
  const folder = writeFiles(join(tempFolder(), 'shop'), {
    '.claude/agents/a.md': subagent('twin'),
    '.claude/agents/deep/b.md': subagent('twin'),
    '.claude/agents/README.md': '# Agents',
    '.claude/skills/pdf/SKILL.md': subagent('pdf'),
    '.claude/commands/ship.md': '---\ndescription: Ship it\n---\nShip.',
    'docs/page.md': '---\ntitle: Page\ndescription: A page\n---\nText',
    'CHANGELOG.md': '---\nA rule, and no front matter',
  })
  const { preset } = await readDrop([folder])
  expect(preset).toMatchObject({ name: 'Shop', agents: [{ key: 'twin' }, { key: 'twin-2', name: 'twin 2' }] })
})

test('front matter that never closes is refused', async () => {
  await expect(read('x.md', '---\nname: x\nBody')).rejects.toThrow(/x\.md, line 1: .* never closed/)
})
