import { win32 } from 'node:path'
import { oneLine } from '../../contract/format.ts'
import { matchKey } from '../../contract/names.ts'
import type { Plan } from '../../contract/plan-file.ts'
import { PRESET_LIMITS } from '../../contract/presets.ts'
import { inWords } from '../import/in-words.ts'
import { type Arguments, type CrewCode, readCrewCode } from './crewai-code.ts'
import type { CrewFiles, Entry } from './crewai-files.ts'
import type { Field } from './field.ts'
import { assertTeamSize, type Omission, type Part, type PartAgent, type PartTask, unusedSettings } from './part.ts'
import { skillsFor } from './skills.ts'

/** A task without `context` depends on all before it, so the edges grow with the square of this. */
const TASK_LIMIT = 500
const PLACEHOLDER = /(?<=\{)[A-Za-z_][\w-]*(?=\})/g

/** `python` is the text of the crew's `crew.py`, where a classic project hands out tools and tasks. */
export function readCrew({ agents: agentEntries, tasks: taskEntries, settings }: CrewFiles, python: string): Part {
  if (agentEntries.length === 0) taskEntries[0]?.[1].refuse('These tasks need their agents. Add the agents file.')
  assertTeamSize(agentEntries.length)
  taskEntries[TASK_LIMIT]?.[1].refuse(`A crew can have at most ${TASK_LIMIT} tasks.`)

  const code = readCrewCode(python)
  const omissions = settings ? unusedSettings(settings, CREW_FIELDS) : []
  const manager = settings?.at('manager_agent').value
  const agents = agentEntries.map((entry) => ({
    ...readAgent(entry, code, omissions),
    supervisorKey: agentEntries.find(([key]) => key === manager && key !== entry[0])?.[0],
  }))
  if (settings?.at('process').value === 'hierarchical') {
    omissions.push({
      what: 'The hierarchical process: tasks run by their dependencies, not at a manager’s word',
      items: [],
    })
  }

  const tasks: PartTask[] = []
  for (const entry of inOrder(taskEntries, code))
    tasks.push(readTask(entry, { agents, earlier: tasks, code }, omissions))
  const named = placeholdersIn(agents, tasks)
  keepLeafOutputs(tasks, omissions)
  if (tasks.length === 0 && named.length > 0) {
    omissions.push({ what: 'Values for placeholders, which stay as they are without the tasks file', items: named })
  }
  return {
    source: 'CrewAI',
    name: settings?.at('name').text(),
    agents,
    tasks,
    inputs: toInputs(named, placeholdersIn(agents, tasks), settings?.at('inputs')),
    omissions,
  }
}

const CREW_FIELDS = ['name', 'agents', 'tasks', 'inputs', 'process', 'manager_agent']
const AGENT_FIELDS = ['name', 'role', 'goal', 'backstory', 'tools', 'settings']
const TASK_FIELDS = ['name', 'description', 'expected_output', 'agent', 'context', 'tools', 'output_file']
/** Muster does these anyway, or in its own way. */
const TASK_SWITCHES = ['async_execution', 'human_input', 'markdown', 'create_directory']

function readAgent([key, agent]: Entry, code: CrewCode, omissions: Omission[]): PartAgent {
  const role = oneLine(agent.at('role').text()) || agent.refuse(`The agent "${key}" has no "role".`)
  const goal = agent.at('goal').text()
  const { skills, omission } = skillsFor([...toolNames(agent), ...code.argumentsOf('agents', key).tools])
  omissions.push(...omission, ...unusedSettings(agent, AGENT_FIELDS), ...unusedSettings(agent.at('settings'), []))
  // A role that will be cut short is kept whole here.
  const systemPrompt = paragraphs(
    role.length > PRESET_LIMITS.name ? role : '',
    agent.at('backstory').text(),
    goal && `Your goal: ${goal}`,
  )
  return { key, name: key, role, systemPrompt, skills }
}

/** The code's order holds only where it names every task, as it may also make some in ways that are not recognised. */
function inOrder(tasks: Entry[], { taskOrder }: CrewCode): Entry[] {
  const place = ([key]: Entry): number => taskOrder.indexOf(key)
  return tasks.every((task) => place(task) >= 0) ? [...tasks].sort((a, b) => place(a) - place(b)) : tasks
}

interface Crew {
  agents: PartAgent[]
  earlier: PartTask[]
  code: CrewCode
}

function readTask([key, task]: Entry, crew: Crew, omissions: Omission[]): PartTask {
  const { earlier, code } = crew
  const given = code.argumentsOf('tasks', key)
  if (earlier.some((other) => other.key === key)) task.refuse(`Two tasks are named "${key}".`)
  const description = task.at('description').text() || task.refuse(`The task "${key}" has no "description".`)
  const expected = task.at('expected_output').text()
  const agentKey = agentOf(task.at('agent'), given, crew)
  if (!agentKey) omissions.push({ what: 'Who does these tasks, so a generalist will unless you choose', items: [key] })
  const { skills, omission } = skillsFor([...toolNames(task), ...given.tools])
  omissions.push(...omission, ...unusedSettings(task, [...TASK_FIELDS, ...TASK_SWITCHES]))
  return {
    key,
    title: inWords(key.replace(/(?<=.)[_-]task$/i, '')),
    instructions: paragraphs(description, expected && `Expected output: ${expected}`),
    agentKey,
    dependsOn: dependenciesOf(task, given, crew),
    skills,
    gate: given.humanInput || isOn(task.at('human_input')) ? 'Is this good enough to go on with?' : undefined,
    output: given.outputFile || task.at('output_file').text() || undefined,
  }
}

function agentOf(reference: Field, given: Arguments, { agents, code }: Crew): string | undefined {
  const madeBy = (method: string): PartAgent | undefined =>
    agents.find(({ key }) => key === code.keyOf('agents', method))
  const inCode = given.agent && madeBy(given.agent)
  if (inCode) return inCode.key
  const wanted = reference.text()
  if (!wanted) return agents.length === 1 ? agents[0]?.key : undefined
  const agent = madeBy(wanted) ?? agents.find(({ key, role }) => [key, role].map(matchKey).includes(matchKey(wanted)))
  return (
    agent?.key ??
    reference.refuse(`There is no agent "${wanted}". The crew has ${agents.map(({ key }) => key).join(', ')}.`)
  )
}

/** Without `context`, CrewAI gives a task the output of every earlier one, unless the task is asynchronous. */
function dependenciesOf(task: Field, given: Arguments, { earlier, code }: Crew): string[] {
  const keys = earlier.map(({ key }) => key)
  if (given.context?.every((key) => keys.includes(key))) return [...new Set(given.context)]
  if (!task.has('context')) return given.isAsync || isOn(task.at('async_execution')) ? [] : keys
  const named = task.at('context').items()
  const keyOf = (reference: Field): string => code.keyOf('tasks', reference.text())
  const unknown = named.find((reference) => !keys.includes(keyOf(reference)))
  unknown?.refuse(`"context" names "${unknown.text()}", which is not an earlier task.`)
  return [...new Set(named.map(keyOf))]
}

/** Only a leaf writes a file, and it writes it at the top of the project's folder. */
function keepLeafOutputs(tasks: PartTask[], omissions: Omission[]): void {
  const needed = new Set(tasks.flatMap(({ dependsOn = [] }) => dependsOn))
  const taken = new Set<string>()
  for (const task of tasks) {
    if (!task.output) continue
    const name = win32.basename(task.output)
    const kept = !needed.has(task.key) && !taken.has(name.toLowerCase())
    task.output = kept ? name : undefined
    if (kept) taken.add(name.toLowerCase())
    else omissions.push({ what: 'Files of intermediate tasks, whose results you read in the graph', items: [name] })
  }
}

function placeholdersIn(agents: PartAgent[], tasks: PartTask[]): string[] {
  const texts = [
    ...agents.flatMap((agent) => [agent.role, agent.systemPrompt]),
    ...tasks.flatMap((task) => [task.instructions, task.output]),
  ]
  return [...new Set(texts.join('\n').match(PLACEHOLDER))]
}

/** A placeholder that stood only in a path that was left out needs no value. */
function toInputs(named: string[], stillUsed: string[], defaults: Field | undefined): Plan['inputs'] {
  const used = new Set(stillUsed)
  return Object.fromEntries(
    named.map((name) => {
      const given = defaults?.has(name) && !defaults.at(name).isRecord ? defaults.at(name).text() : undefined
      return [name, { label: inWords(name), default: given ?? (used.has(name) ? undefined : '') }]
    }),
  )
}

function toolNames(entry: Field): string[] {
  const named = (tool: Field): string => (tool.isRecord ? tool.at('name').text() || 'a custom tool' : tool.text())
  return entry.at('tools').items().map(named)
}

/** CrewAI reads YAML 1.1, where `yes` and `on` are true as well. */
const isOn = ({ value }: Field): boolean =>
  value === true || (typeof value === 'string' && /^(true|yes|on)$/i.test(value))
const paragraphs = (...texts: string[]): string => texts.filter(Boolean).join('\n\n')
