import { FileText, FolderOpen, Paperclip } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { FileEntry } from '../../../src-main/contract/files.ts'
import type { Output } from '../../../src-main/contract/outputs.ts'
import { type Project, UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { useCommand } from '../../app/commands.ts'
import { useProject } from '../../app/data.ts'
import { pickPaths } from '../../app/files.ts'
import { openProject, useNavigation } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { IconButton } from '../../ui/button.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { asCentre } from '../../ui/focus.ts'
import { Select } from '../../ui/select.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { useSelection } from '../project/scope.tsx'
import { RepoChanges } from '../repo/repo-changes.tsx'
import { attachFiles } from './file-actions.ts'
import { groupFiles, REPO } from './file-groups.ts'
import { FileList } from './file-list.tsx'
import { FilePane } from './file-pane.tsx'

export function OutputsView({ projectId }: { projectId: string }): ReactNode {
  const project = useProject(projectId)
  const outputs = useQuery('outputs.list', { projectId }, ['outputs'])
  const files = useQuery('files.list', { projectId }, ['files', 'outputs'])
  useEffect(() => {
    attempt(() => call('files.watch', { projectId, on: true }))
    return () => attempt(() => call('files.watch', { projectId, on: false }))
  }, [projectId])
  return (
    <Loaded query={project}>
      {(project) => (
        <Loaded query={outputs}>
          {(outputs) => (
            <Loaded query={files}>{(files) => <Files project={project} outputs={outputs} files={files} />}</Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  )
}

const focusPicker = (box: HTMLElement | null): void => void asCentre(box?.querySelector('button') ?? null)

function Files({ project, outputs, files }: { project: Project; outputs: Output[]; files: FileEntry[] }): ReactNode {
  const projectId = project.id
  const deleted = useQuery('files.deleted', { projectId }, ['files']).data ?? []
  const replaced = useQuery('files.replaced', { projectId }, ['files']).data ?? []
  const groups = groupFiles(outputs, files, deleted, replaced)
  const at = useNavigation(({ route }) => route.at)
  const listed = groups.flatMap((group) => group.files)
  const selected = useSelection()
  const [selectedAtFirst] = useState(selected)
  const shown =
    listed.find(({ path }) => path === at) ??
    listed.find(({ output }) => output?.taskKey === selectedAtFirst) ??
    groups[0]?.files[0]
  function show(path: string): void {
    // An open inspector follows to the task that made the file.
    const taskKey = selected === null ? undefined : outputs.find((output) => output.path === path)?.taskKey
    openProject(projectId, { tab: 'outputs', at: path, taskKey })
  }
  const attach = (): void => attempt(async () => attachFiles(projectId, await pickPaths('files')))
  useCommand({ id: 'files.attach', label: 'Attach files', run: attach }, !project.trashed)
  // Stands in for the list where there is no room for it.
  const picker = (
    <div ref={focusPicker} className="flex min-w-0 grow basis-32 gap-1 @2xl:hidden">
      <Select
        label="File"
        placeholder="Choose a file"
        icon={FolderOpen}
        className="min-w-0 grow"
        disabled={listed.length === 0}
        value={shown?.path ?? null}
        onChange={show}
        options={groups.flatMap(({ title, files }) =>
          files.slice(0, 200).map(({ path, name }) => ({ value: path, label: name, group: title })),
        )}
      />
      {!project.trashed && <IconButton icon={Paperclip} label="Attach files" onClick={attach} />}
    </div>
  )
  return (
    <DropZone
      label="Attach to this project"
      onPaths={project.trashed ? undefined : (paths) => attachFiles(projectId, paths)}
      className="@container flex h-full min-w-0"
    >
      <FileList project={project} groups={groups} current={shown?.path} onShow={show} onAttach={attach} />
      <div className="flex min-w-0 grow flex-col">
        {(!shown || shown.path === REPO) && <div className="flex border-b p-2 @2xl:hidden">{picker}</div>}
        {shown?.path === REPO ? (
          <div className="relative min-h-0 grow overflow-y-auto p-5">
            <RepoChanges projectId={projectId} />
          </div>
        ) : shown ? (
          <FilePane key={shown.path} project={project} file={shown} picker={picker} />
        ) : (
          <Empty icon={FileText} title="No outputs yet">
            {whyEmpty(project)}
          </Empty>
        )}
      </div>
    </DropZone>
  )
}

function whyEmpty({ status, tasksTotal }: Project): string {
  if (UNDER_WAY.includes(status)) return 'The team is at work. Each finished file appears here, with its receipt.'
  if (status !== 'draft') return 'The run ended before it delivered a file. The trace says why.'
  if (tasksTotal > 0) return 'Start the project, and its finished files appear here. Drop files here to attach them.'
  return 'Files that agents write appear here. Drop files here to attach them.'
}
