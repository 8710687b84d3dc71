import { projectRow } from '../../projects/projects.ts'
import { addGrant, hasGrant } from '../../signals/grants.ts'
import type { Store } from '../../store/store.ts'
import type { ApprovalRequest, ToolServices } from '../tool.ts'

const isLocalOnly = (store: Store, projectId: string): boolean => projectRow(store, projectId).localOnly === 1

/** Whether a local-only project has yet to ask about this host. */
export function isNewHost(store: Store, projectId: string, { host }: URL): boolean {
  return (
    isLocalOnly(store, projectId) &&
    !hasGrant(store, projectId, `visit:${host}`) &&
    !hasGrant(store, projectId, `web:${host}`)
  )
}

/** Call it once the user has approved, so that a local-only project asks once for each host. */
export function rememberHost(store: Store, projectId: string, url: URL): void {
  if (!isNewHost(store, projectId, url)) return
  store.write(() => addGrant(store, projectId, { key: `visit:${url.host}`, label: `Contact ${url.host}` }))
}

/** What to ask before a request leaves. `composed` names what the model wrote into it, if anything. */
export async function approvalToLeave(
  { store, workspace }: ToolServices,
  projectId: string,
  url: URL,
  composed: 'search' | 'address' | undefined,
): Promise<ApprovalRequest | undefined> {
  const isNew = isNewHost(store, projectId, url)
  // An address can carry the brief or a message to any server. A search goes only to the service that the user chose.
  const mayLeak = composed === 'address' || (composed === 'search' && (await workspace.holdsUserFiles(projectId)))
  if (!isNew && !mayLeak) return undefined
  const question = [
    composed === 'search' ? `Send this search to ${url.host}?` : `Fetch this page from ${url.host}?`,
    isNew && 'The project is local only, so it asks once for each host.',
    mayLeak &&
      `The agent wrote the ${composed} itself, so it could hold content from your ${composed === 'search' ? 'files' : 'brief, messages or files'}.`,
  ]
  const grant = { key: `web:${url.host}`, label: `Send any request to ${url.host}` }
  return { question: question.filter(Boolean).join(' '), grant, always: true }
}
