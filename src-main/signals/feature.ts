import { MusterError } from '../contract/errors.ts'
import type { Handlers } from '../contract/method.ts'
import { type Answer, type Signal, SIGNAL_ACTIONS, type signalMethods } from '../contract/signals.ts'
import type { Core, Feature } from '../store/core.ts'
import { addGrant, listGrants, revokeGrant } from './grants.ts'
import { getSignal, openSignals, recordAnswer, withdrawSignals } from './signals.ts'

interface SignalServices extends Core {
  /** Copies the files that a person hands in to the project, and gives their new paths. */
  takeFiles: (projectId: string, paths: string[]) => Promise<string[]>
  /** Writes the files that the user has edited at a gate, and gives the rest of the answer. */
  takeEdits: (signal: Signal, answer: Answer) => Promise<Answer>
}

export function signalsFeature({
  store,
  lifecycle,
  takeFiles,
  takeEdits,
}: SignalServices): Feature<Handlers<typeof signalMethods>> {
  return {
    handlers: {
      'signals.list': ({ projectId }) => openSignals(store, projectId),
      'signals.get': ({ signalId }) => getSignal(store, signalId),
      async 'signals.answer'({ signalId, ...given }) {
        const asked = assertAnswerable(getSignal(store, signalId), given)
        const { projectId } = asked
        const answer = await takeEdits(asked, given)
        if (answer.files?.length) answer.files = await takeFiles(projectId, answer.files)
        return store.write(() => {
          // Checked again under the lock: another process may have answered meanwhile.
          const signal = recordAnswer(store, assertAnswerable(getSignal(store, signalId), answer), answer)
          const { grant } = signal.detail
          if (grant && answer.remember && answer.action === 'approve') addGrant(store, projectId, grant)
          lifecycle.emit('answer', signal)
          return signal
        })
      },
      'grants.list': ({ projectId }) => listGrants(store, projectId),
      'grants.revoke': ({ projectId, key }) => store.write(() => revokeGrant(store, projectId, key)),
    },
    on: {
      cancel: (projectId) => withdrawSignals(store, projectId),
      copy(fromId, toId) {
        for (const grant of listGrants(store, fromId)) addGrant(store, toId, grant)
      },
    },
  }
}

function assertAnswerable(signal: Signal, { action, note, files, model }: Answer): Signal {
  if (signal.status !== 'open') {
    throw new MusterError('conflict', `This Signal has already been ${signal.status}.`, 'Work lists the open ones.')
  }
  const actions = Object.keys(SIGNAL_ACTIONS[signal.kind])
  if (!actions.includes(action)) {
    throw new MusterError(
      'invalid',
      `"${action}" does not answer this Signal.`,
      `Use ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(actions)}.`,
    )
  }
  if (files?.length && signal.kind !== 'task') throw new MusterError('invalid', "Only a person's step takes files.")
  if (model && signal.kind !== 'connection') throw new MusterError('invalid', 'Only a connection Signal takes a model.')
  if (action === 'changes' && !note?.trim()) {
    throw new MusterError('invalid', 'A request for changes needs a note.', 'Say what should change.')
  }
  if (action === 'done' && !note?.trim() && !files?.length) {
    throw new MusterError('invalid', 'The answer is empty.', 'Give its text as the note.')
  }
  return signal
}
