import {
  File,
  FileArchive,
  FileImage,
  FileSpreadsheet,
  FileText,
  GitBranch,
  type LucideIcon,
  Mail,
  Plus,
  Presentation,
} from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { FORMATS, type Kind } from '../../../src-main/contract/formats.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import { useProgress } from '../../app/live.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { asCentre } from '../../ui/focus.ts'
import { ContextMenu } from '../../ui/menu.tsx'
import { ProgressBar } from '../../ui/states.tsx'
import { WithStatus } from '../../ui/status.tsx'
import { ProjectLook } from '../look/project-look.tsx'
import { dragOut, fileActions } from './file-actions.ts'
import { type FileGroup, type ListedFile, REPO } from './file-groups.ts'
import { outputState } from './output-state.ts'

const FIRST_SHOWN = 50
const MORE_SHOWN = 500

const ICONS: Record<Kind | 'repo', LucideIcon> = {
  repo: GitBranch,
  prose: FileText,
  table: FileSpreadsheet,
  slides: Presentation,
  picture: FileImage,
  mail: Mail,
  archive: FileArchive,
  other: File,
}

function kindOf(path: string): Kind | 'repo' {
  if (path === REPO) return 'repo'
  const isNamed = (extension: string): boolean => path.toLowerCase().endsWith(extension)
  return Object.values(FORMATS).find(({ extensions }) => extensions.some(isNamed))?.kind ?? 'other'
}

interface ListProps {
  project: Project
  current: string | undefined
  onShow: (path: string) => void
}

export function FileList({
  groups,
  onAttach,
  ...list
}: ListProps & { groups: FileGroup[]; onAttach: () => void }): ReactNode {
  const { id, trashed } = list.project
  const copying = useProgress(`attach:${id}`)
  return (
    <nav aria-label="Files" className="hidden w-60 shrink-0 flex-col border-r @2xl:flex">
      <div className="relative flex grow flex-col gap-3 overflow-y-auto p-2">
        {groups.map((group) => {
          if (!['Outputs', 'Inputs'].includes(group.title) && group.files.length === 0) return null
          const add = group.title === 'Inputs' && !trashed
          return (
            <Group key={group.title} group={group} {...list}>
              {add && <IconButton icon={Plus} size="sm" label="Attach files" onClick={onAttach} />}
            </Group>
          )
        })}
      </div>
      {!trashed && (
        <div className="border-t p-2">
          <ProjectLook projectId={id} />
        </div>
      )}
      {copying && copying.done < copying.total && (
        <div className="border-t p-3">
          <p className="mb-1.5 truncate text-sm text-muted">{copying.label}</p>
          <ProgressBar share={copying.done / copying.total} label={copying.label} />
        </div>
      )}
    </nav>
  )
}

function Group({
  group: { title, files },
  children,
  ...list
}: ListProps & { group: FileGroup; children: ReactNode }): ReactNode {
  const [shown, setShown] = useState(FIRST_SHOWN)
  return (
    <div>
      <div className="flex h-7 items-center gap-1.5 pl-2 text-sm text-muted">
        <h2 className="font-medium">{title}</h2>
        <span className="grow tabular-nums">{files.length > 1 && files.length}</span>
        {children}
      </div>
      <ul aria-label={title}>
        {files.slice(0, shown).map((file) => (
          <li key={file.path}>
            <Row file={file} {...list} />
          </li>
        ))}
      </ul>
      {files.length === 0 && (
        <p className="px-2 py-1 text-muted">{title === 'Inputs' ? 'Drop files here' : 'None yet'}</p>
      )}
      {files.length > shown && (
        <Button variant="ghost" size="sm" onClick={() => setShown(shown + MORE_SHOWN)}>
          Show more
        </Button>
      )}
    </div>
  )
}

function Row({ file: { path, name, output }, project, current, onShow }: ListProps & { file: ListedFile }): ReactNode {
  const Icon = ICONS[kindOf(path)]
  const file = { projectId: project.id, path }
  const row = (
    <button
      type="button"
      ref={path === current ? asCentre : undefined}
      title={name}
      aria-current={path === current}
      onClick={() => onShow(path)}
      onKeyDown={moveByArrow}
      className={cx(
        'flex h-7 w-full items-center gap-2 rounded-md px-2 text-left -outline-offset-2',
        path === current ? 'bg-selected font-medium' : 'hover:bg-hover',
      )}
      {...(path !== REPO && dragOut(file))}
    >
      {output ? (
        <WithStatus state={outputState(output, project)}>{name}</WithStatus>
      ) : (
        <>
          <Icon className="mx-px size-3.5 text-muted" />
          <span className="grow truncate">{name}</span>
        </>
      )}
    </button>
  )
  return path === REPO ? row : <ContextMenu items={fileActions(file)}>{row}</ContextMenu>
}

function moveByArrow(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step) return
  event.preventDefault()
  const rows = [...(event.currentTarget.closest('nav')?.querySelectorAll<HTMLElement>('li > button') ?? [])]
  const next = rows[rows.indexOf(event.currentTarget) + step]
  next?.focus()
  next?.click()
}
