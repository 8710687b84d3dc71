import type { crewMethods } from '../contract/crews.ts'
import type { Handlers } from '../contract/method.ts'
import { projectRow } from '../projects/projects.ts'
import type { Core, Feature } from '../store/core.ts'
import { agentRow, getAgent, listAgents, patchAgent } from './agents.ts'
import { chatSettings, replaceModel } from './chats.ts'
import { bindCrew, createGroup, getGroup, listGroups, removeGroup, updateGroup } from './directory/groups.ts'
import { listPeople, personNamed, removePerson, renamePerson, restorePerson } from './directory/people.ts'
import { setRemoved } from './directory/removals.ts'
import { listSavedAgents, saveAgent } from './directory/saved-agents.ts'
import { saveSeat } from './directory/seats.ts'
import { toProfile } from './profiles.ts'
import { archiveAgent, assertTakesAgents, createAgent, updateAgent } from './team-edits.ts'

export function crewsFeature(services: Core): Feature<Handlers<typeof crewMethods>> {
  const { store } = services
  return {
    handlers: {
      'agents.list': ({ projectId }) => listAgents(store, projectRow(store, projectId).id),
      'agents.create': ({ projectId, ...agent }) => store.write(() => createAgent(store, projectId, agent)),
      'agents.update': ({ agentId, ...changes }) => store.write(() => updateAgent(store, agentId, changes)),
      'agents.archive': ({ agentId }) => store.write(() => archiveAgent(services, agentId)),
      'agents.keep': ({ agentId }) =>
        store.write(() => {
          const agent = agentRow(store, agentId)
          const profile = { ...toProfile(agent), model: chatSettings(store, agentId).model }
          const saved = saveAgent(store, profile, getAgent(store, agentId).savedAgentId ?? undefined)
          patchAgent(store, agent, { savedAgentId: saved.id, pinned: 1 })
          return saved
        }),
      'crews.list': () => ({
        groups: listGroups(store),
        people: listPeople(store),
        savedAgents: listSavedAgents(store),
      }),
      'crews.bind': ({ projectId, groupId, includeDescendants }) =>
        store.write(() => {
          assertTakesAgents(store, projectId)
          bindCrew(store, projectId, groupId, includeDescendants)
        }),
      'groups.create': (fields) => store.write(() => createGroup(store, fields)),
      'groups.update': ({ groupId, ...changes }) => store.write(() => updateGroup(store, groupId, changes)),
      'groups.remove': ({ groupId }) => store.write(() => removeGroup(store, groupId)),
      'seats.save': (seat) =>
        store.write(() => saveSeat(store, { ...seat, groupId: getGroup(store, seat.groupId).id })),
      'seats.remove': ({ seatId }) => store.write(() => setRemoved(store, 'seats', seatId, true)),
      'seats.restore': ({ seatId }) => store.write(() => setRemoved(store, 'seats', seatId, false)),
      'people.save': ({ id, name }) =>
        store.write(() => (id ? renamePerson(store, id, name) : personNamed(store, name))),
      'people.remove': ({ personId }) => store.write(() => removePerson(store, personId)),
      'people.restore': ({ personId }) => store.write(() => restorePerson(store, personId)),
      'savedAgents.save': ({ id, ...profile }) => store.write(() => saveAgent(store, profile, id)),
      'savedAgents.remove': ({ savedAgentId }) =>
        store.write(() => setRemoved(store, 'savedAgents', savedAgentId, true)),
      'savedAgents.restore': ({ savedAgentId }) =>
        store.write(() => setRemoved(store, 'savedAgents', savedAgentId, false)),
    },
    on: {
      answer({ projectId, detail, answer }) {
        if (answer?.action === 'approve' && answer.model && detail.model) {
          replaceModel(store, projectId, detail.model, answer.model)
        }
      },
    },
  }
}
