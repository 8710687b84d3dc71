import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { addGrant, listGrants, revokeGrant } from '../../signals/grants.ts'
import type { Store } from '../../store/store.ts'

/** The approval is a grant, so it is listed, revoked and copied with the others. */
const PREFIX = 'test:'

const USUAL: [marker: string, command: string][] = [
  ['pnpm-lock.yaml', 'pnpm test'],
  ['yarn.lock', 'yarn test'],
  ['package.json', 'npm test'],
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['pyproject.toml', 'python3 -m pytest'],
  ['pytest.ini', 'python3 -m pytest'],
  ['pom.xml', 'mvn test'],
  ['gradlew', './gradlew test'],
  ['Makefile', 'make test'],
]

export function suggestTestCommand(clone: string): string | null {
  return USUAL.find(([marker]) => existsSync(join(clone, marker)))?.[1] ?? null
}

export function testCommand(store: Store, projectId: string): string | null {
  return (
    listGrants(store, projectId)
      .find(({ key }) => key.startsWith(PREFIX))
      ?.key.slice(PREFIX.length) ?? null
  )
}

export function setTestCommand(store: Store, projectId: string, command: string | null): void {
  store.write(() => {
    const before = testCommand(store, projectId)
    if (before !== null) revokeGrant(store, projectId, PREFIX + before)
    if (command !== null)
      addGrant(store, projectId, {
        key: PREFIX + command,
        label: `Run ${command} when an agent has finished changing the code`,
      })
    store.changed('repo', projectId)
  })
}
