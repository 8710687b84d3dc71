import type { Handlers } from '../contract/method.ts'
import { matchKey, uniqueNames } from '../contract/names.ts'
import { matchesSearch, type presetMethods, toTeamFile } from '../contract/presets.ts'
import { activeAgents, addTeam } from '../crews/agents.ts'
import { assertTakesAgents } from '../crews/team-edits.ts'
import type { PlanServices } from '../plans/services.ts'
import { getProject } from '../projects/projects.ts'
import type { Feature } from '../store/core.ts'
import { presetAgents } from '../teams/preset-agents.ts'
import { currentTeam } from './current-team.ts'
import { Drafts } from './drafts/drafts.ts'
import { listGenerators, saveGenerator, setGeneratorRemoved } from './generators/generators.ts'
import { readInWorker } from './import/read-in-worker.ts'
import { findPreset, listPresets, removePreset, savePreset } from './library.ts'

export function presetsFeature(services: PlanServices): Feature<Handlers<typeof presetMethods>> {
  const { store } = services
  const drafts = new Drafts({ ...services, settings: services.models.settings })
  return {
    handlers: {
      'presets.list': ({ search }) => listPresets(store).filter(({ preset }) => matchesSearch(preset, search)),
      'presets.find': ({ name }) => findPreset(store, name),
      'presets.read': ({ paths }) => readInWorker(paths),
      'presets.fromProject': ({ projectId }) => currentTeam(store, projectId),
      'presets.save': ({ id, preset }) => savePreset(store, preset, id),
      'presets.remove': ({ id }) => removePreset(store, id),
      'presets.export': ({ id }) => toTeamFile(findPreset(store, id).preset),
      'presets.import': ({ projectId, preset, inputs }) =>
        store.write(() => {
          assertTakesAgents(store, projectId)
          addTeam(store, projectId, withFreeNames(presetAgents(preset, inputs), activeAgents(store, projectId)))
          return getProject(services, projectId)
        }),
      'drafts.list': () => drafts.list(),
      'drafts.start': ({ request, model }) => drafts.start(request, model),
      'drafts.cancel': ({ id }) => drafts.cancel(id),
      'drafts.dismiss': ({ id }) => drafts.dismiss(id),
      'drafts.restore': ({ id }) => drafts.restore(id),
      'generators.list': () => listGenerators(store),
      'generators.save': (generator) => saveGenerator(services, generator),
      'generators.remove': ({ id }) => setGeneratorRemoved(store, id, true),
      'generators.restore': ({ id }) => setGeneratorRemoved(store, id, false),
    },
  }
}

/** Handoffs address agents by name, so a newcomer whose name is taken in the team gets a number. */
function withFreeNames<Named extends { name: string }>(newcomers: Named[], team: { name: string }[]): Named[] {
  const unique = uniqueNames([...team, ...newcomers].map(({ name }) => name))
  const taken = new Set(team.map(({ name }) => matchKey(name)))
  return newcomers.map((agent) => (taken.has(matchKey(agent.name)) ? { ...agent, name: unique(agent.name) } : agent))
}
