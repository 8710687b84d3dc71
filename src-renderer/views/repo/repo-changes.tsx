import { Check, Copy, GitBranch } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { Repo } from '../../../src-main/contract/tools.ts'
import { call } from '../../app/client.ts'
import { copy } from '../../app/clipboard.ts'
import { useProject } from '../../app/data.ts'
import { baseName } from '../../app/files.ts'
import { useQuery } from '../../app/query.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { takeIdleFocus } from '../../ui/focus.ts'
import { Notice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { FileDiff } from './file-diff.tsx'
import { TestResult } from './test-result.tsx'

const FILES_AT_ONCE = 100
const OPEN_FILES = 12
const OPEN_LINES = 400

export function RepoChanges({ projectId }: { projectId: string }): ReactNode {
  const repo = useQuery('repo.get', { projectId }, ['repo', 'grants'])
  // The branch is deleted in another program, which tells Muster nothing.
  useEffect(() => {
    addEventListener('focus', repo.reload)
    return () => removeEventListener('focus', repo.reload)
  }, [repo.reload])
  return <Loaded query={repo}>{(repo) => repo && <Changes projectId={projectId} repo={repo} />}</Loaded>
}

function Changes({ projectId, repo }: { projectId: string; repo: Repo }): ReactNode {
  const { origin, base, files, appliedAs } = repo
  const trashed = useProject(projectId).data?.trashed ?? false
  const [shown, setShown] = useState(FILES_AT_ONCE)
  const [apply, applying] = useAction(() => call('repo.apply', { projectId }))
  return (
    <section aria-label="Code changes" className="flex flex-col gap-4">
      <header className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-56">
          <h2 title={origin} className="truncate text-prose font-semibold">
            Changes to {baseName(origin)}
          </h2>
          <p className="text-muted">
            {files.length > 0 ? `${count(files.length, 'file')} changed` : 'Nothing has changed'}{' '}
            {repo.withUncommitted ? 'on top of your uncommitted changes' : `since commit ${base.slice(0, 7)}`}.
            {repo.wasDirty && !repo.withUncommitted && ' Your uncommitted changes were left out.'}
          </p>
        </div>
        {appliedAs === null && (
          <Button
            variant="primary"
            icon={GitBranch}
            busy={applying}
            disabled={trashed || files.length === 0}
            onClick={() => apply()}
          >
            Apply as a branch
          </Button>
        )}
      </header>
      {appliedAs !== null && <Applied branch={appliedAs} />}
      <LeftOut paths={repo.leftOut.byTests} cause="written by the tests" />
      <LeftOut paths={repo.leftOut.ignored} cause="ignored by git" />
      <TestResult projectId={projectId} repo={repo} disabled={trashed} />
      {files.slice(0, shown).map((file, index) => (
        <FileDiff
          key={file.path}
          projectId={projectId}
          tree={repo.tree}
          file={file}
          startsOpen={index < OPEN_FILES && file.added + file.removed <= OPEN_LINES}
        />
      ))}
      {files.length > shown && (
        <Button onClick={() => setShown(shown + FILES_AT_ONCE)}>Show more of {count(files.length, 'file')}</Button>
      )}
    </section>
  )
}

function Applied({ branch }: { branch: string }): ReactNode {
  const action = (
    <Button ref={takeIdleFocus} size="sm" icon={Copy} onClick={() => attempt(() => copy(branch))}>
      Copy name
    </Button>
  )
  return (
    <Notice tone="done" icon={Check} action={action}>
      Your repository has the branch <code className="font-mono text-sm">{branch}</code>. Its working files were not
      touched.
    </Notice>
  )
}

function LeftOut({ paths, cause }: { paths: string[]; cause: string }): ReactNode {
  if (paths.length === 0) return null
  const more = paths.length - FILES_AT_ONCE
  return (
    <p className="-mt-2 wrap-anywhere text-muted">
      Not applied, because {cause}: {paths.slice(0, FILES_AT_ONCE).join(', ')}
      {more > 0 && ` and ${more} more`}
    </p>
  )
}
