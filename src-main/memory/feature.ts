import type { memoryMethods } from '../contract/memory.ts'
import type { Handlers } from '../contract/method.ts'
import type { Feature } from '../store/core.ts'
import { listNotes, removeNote, saveNote } from './notes.ts'
import { closeOffer, listOffers, type OfferServices } from './offers.ts'
import { getPlaybook, listPlaybooks, playbookFiles, removePlaybook, savePlaybook } from './playbooks.ts'

export function memoryFeature(services: OfferServices): Feature<Handlers<typeof memoryMethods>> {
  const { store } = services
  return {
    handlers: {
      'notes.list': () => listNotes(store),
      'notes.save': (note) => store.write(() => saveNote(store, note)),
      'notes.remove': ({ id }) => store.write(() => removeNote(store, id)),
      'notes.offers': ({ projectId }) => listOffers(services, projectId),
      'notes.accept': ({ projectId, id, text, crewId }) =>
        store.write(() => {
          const offer = closeOffer(services, projectId, id)
          return saveNote(store, { text: text ?? offer.text, crewId })
        }),
      'notes.decline': ({ projectId, id }) => store.write(() => void closeOffer(services, projectId, id)),

      'playbooks.list': () => listPlaybooks(store),
      'playbooks.get': ({ name }) => getPlaybook(store, name),
      'playbooks.update': (changed) =>
        store.write(() => {
          const { name } = getPlaybook(store, changed.name)
          savePlaybook(store, { ...changed, name, files: playbookFiles(store, name) })
        }),
      'playbooks.remove': ({ name }) => store.write(() => removePlaybook(store, name)),
    },
  }
}
