import type { Handlers } from '../contract/method.ts'
import { matchesSearch, type presetMethods, toTeamFile } from '../contract/presets.ts'
import { addTeam } from '../crews/agents.ts'
import { assertTakesAgents } from '../crews/team-edits.ts'
import { getProject } from '../projects/projects.ts'
import type { Feature } from '../store/core.ts'
import { presetAgents } from '../teams/preset-agents.ts'
import { currentTeam } from './current-team.ts'
import { type DraftServices, Drafts } from './drafts/drafts.ts'
import { listGenerators, removeGenerator, saveGenerator } from './generators/generators.ts'
import { readInWorker } from './import/read-in-worker.ts'
import { findPreset, listPresets, removePreset, savePreset } from './library.ts'

export function presetsFeature(services: DraftServices): Feature<Handlers<typeof presetMethods>> {
  const { store } = services
  const drafts = new Drafts(services)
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
          addTeam(store, projectId, presetAgents(preset, inputs))
          return getProject(services, projectId)
        }),
      'drafts.list': () => drafts.list(),
      'drafts.start': ({ request, model }) => drafts.start(request, model),
      'drafts.cancel': ({ id }) => drafts.cancel(id),
      'drafts.dismiss': ({ id }) => drafts.dismiss(id),
      'drafts.restore': ({ id }) => drafts.restore(id),
      'generators.list': () => listGenerators(store),
      'generators.save': (generator) => saveGenerator(store, generator),
      'generators.remove': ({ id }) => removeGenerator(store, id),
    },
  }
}
