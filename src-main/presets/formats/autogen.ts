import { oneLine } from '../../contract/format.ts'
import { inWords } from '../import/in-words.ts'
import type { Field } from './field.ts'
import { type Omission, type Part, type PartAgent, unusedSettings } from './part.ts'
import { skillsFor } from './skills.ts'

/** About ten teams inside each other. */
const PATH_LIMIT = 32

/** Early Studio versions keep a component's settings at its top, later ones under `config`. */
const configOf = (component: Field): Field => (component.at('config').isRecord ? component.at('config') : component)
const isTeam = (component: Field): boolean =>
  component.at('component_type').value === 'team' || configOf(component).at('participants').isList

const labelOf = (team: Field): string => team.at('label').text() || configOf(team).at('name').text()

const classOf = (component: Field): string =>
  (component.at('provider').text() || component.at('agent_type').text()).split('.').at(-1) ?? ''

/** An AutoGen Studio team or single agent, also inside a gallery or a database row. Undefined for any other data. */
export function readAutogen(root: Field): Part | undefined {
  // Early galleries list their teams under `items`.
  const [first, ...others] = ['components', 'items'].flatMap((holder) => root.at(holder, 'teams').children())
  const team = [root, root.at('component'), first].find(
    (component) => component && (isTeam(component) || component.at('component_type').value === 'agent'),
  )
  if (!team) return undefined

  const omissions: Omission[] = others.map((other) => ({
    what: 'The other teams of the gallery',
    items: [labelOf(other)],
  }))
  const agents = readComponent(team, omissions)
  if (agents.length === 0) configOf(team).at('participants').refuse('The team has no participant that is an AI agent.')
  const part = { source: 'AutoGen Studio', agents, omissions }
  // A team that nobody named has its class for a label, and that class's docstring for a description.
  if (team.has('provider') && team.at('label').text() === classOf(team)) return part
  return {
    ...part,
    // Studio appends a number to the label of every copy.
    name: labelOf(team).replace(/_\d{4,}$/, ''),
    description: oneLine(team.at('description').text()),
  }
}

function readComponent(component: Field, omissions: Omission[]): PartAgent[] {
  if (component.path.length > PATH_LIMIT) component.refuse('Teams are nested too deeply here.')
  const config = configOf(component)
  if (isTeam(component)) {
    omissions.push(...unusedSettings(config, ['participants', 'name', 'description', 'component_type']))
    return config
      .at('participants')
      .children()
      .flatMap((participant) => readComponent(participant, omissions))
  }
  if (isTeam(config.at('team'))) return readComponent(config.at('team'), omissions)

  const name = oneLine(config.at('name').text()) || component.refuse('This participant has no "name".')
  const kind = classOf(component)
  if (/userproxy/i.test(kind)) {
    omissions.push({ what: 'The human proxy, since agents can ask you directly', items: [name] })
    return []
  }
  const { skills, omission } = skillsFor([...(/Surfer$|^CodeExecutor/.test(kind) ? [kind] : []), ...toolNames(config)])
  const used = ['name', 'description', 'system_message', 'tools', 'workbench', 'agent_type', 'component_type']
  omissions.push(...omission, ...unusedSettings(config, used))
  const systemPrompt =
    config.at('system_message').text() || config.at('description').text() || component.at('description').text()
  return [{ key: name, name, role: inWords(name), systemPrompt, skills }]
}

/** Tools stand by themselves or in workbenches. A workbench without a list, such as an MCP server, counts as one. */
function toolNames(config: Field): string[] {
  const benched = config
    .at('workbench')
    .items()
    .flatMap((bench) => (configOf(bench).has('tools') ? configOf(bench).at('tools').items() : [bench]))
  return [...config.at('tools').items(), ...benched].map(
    (tool) => configOf(tool).at('name').text() || tool.at('label').text() || 'an unnamed tool',
  )
}
