import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Writes files, by relative path, into `folder`. What is not text or bytes is written as JSON. */
export function writeFiles(folder: string, files: Record<string, unknown>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    const plain = typeof content === 'string' || content instanceof Uint8Array
    writeFileSync(join(folder, name), plain ? content : JSON.stringify(content, null, 2))
  }
  return folder
}

export const CREW_AGENTS = `scout:
  role: >
    {city} Scout
  goal: Find what is worth seeing in {city}
  backstory: You have walked every street.
  llm: some/model
guide:
  role: Guide Writer
  goal: Write guides that people use
  backstory: You write short sentences.
`

export const CREW_TASKS = `scout_task:
  description: List ten places in {city}.
  expected_output: A list.
  agent: scout
  output_file: out/places.md
guide_task:
  description: Write a guide from the places.
  expected_output: One page.
  agent: guide
  output_file: out/guide.md
`

/** A classic CrewAI project. */
export const CREW = { 'src/city_guide/config/agents.yaml': CREW_AGENTS, 'src/city_guide/config/tasks.yaml': CREW_TASKS }

export const subagent = (name: string, matter = '', body = `You are ${name}.`) =>
  `---\nname: ${name}\ndescription: Use it when needed.\n${matter}---\n\n${body}\n`

export const teamOf = (size: number, name = 'Big team') => ({
  name,
  agents: Array.from({ length: size }, (_, n) => ({
    key: `a${n}`,
    name: `Agent ${n}`,
    role: `Role ${n}`,
    systemPrompt: 'Work.',
    color: '#112233',
  })),
})
