import {
  CalendarClock,
  Inbox,
  LayoutGrid,
  type LucideIcon,
  Search,
  Settings,
  SquarePen,
  Trash2,
  Users,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { useRoutines, useWork } from '../../app/data.ts'
import mark from '../../app/mark.svg'
import { type Page, useNavigation } from '../../app/navigation.ts'
import { Badge } from '../../ui/badge.tsx'
import { IconButton } from '../../ui/button.tsx'
import { TeamDropZone } from '../presets/team-drop-zone.tsx'
import { NavLink } from './nav-link.tsx'
import { ProjectList } from './project-list.tsx'

export function Sidebar({ onSearch }: { onSearch: () => void }): ReactNode {
  return (
    <nav aria-label="Muster" className="flex w-60 shrink-0 flex-col border-r bg-sunken">
      <div className="flex h-11 shrink-0 items-center gap-2 pr-2 pl-3.5 select-none">
        <img src={mark} alt="" draggable={false} className="size-5" />
        <span className="grow font-semibold">Muster</span>
        <IconButton icon={Search} label="Search and commands" keys="Mod+K" onClick={onSearch} />
      </div>
      <div className="flex flex-col gap-px px-2 pt-1">
        <TeamDropZone className="rounded-md">
          <PageLink view="new" icon={SquarePen} label="New project" />
        </TeamDropZone>
        <PageLink view="work" icon={Inbox} label="Work" after={<WorkCount />} />
      </div>
      <h2 className="px-4 pt-5 pb-1 text-sm font-medium text-muted select-none">Projects</h2>
      <ProjectList />
      <div className="flex flex-col gap-px border-t p-2">
        <PageLink view="routines" icon={CalendarClock} label="Routines" after={<TroubledRoutines />} />
        <PageLink view="crews" icon={Users} label="Crews" />
        <PageLink view="presets" icon={LayoutGrid} label="Presets" />
        <PageLink view="trash" icon={Trash2} label="Trash" />
        <PageLink view="settings" icon={Settings} label="Settings" />
      </div>
    </nav>
  )
}

function PageLink(props: { view: Page; icon: LucideIcon; label: string; after?: ReactNode }): ReactNode {
  const { view, icon: Icon, label, after } = props
  const current = useNavigation(({ route }) => route.view === view)
  return (
    <NavLink to={{ view }} current={current} className="font-medium">
      <Icon className="text-muted" />
      <span className="grow">{label}</span>
      {after}
    </NavLink>
  )
}

function TroubledRoutines(): ReactNode {
  const troubled = useRoutines().data?.filter(({ news }) => news && news.kind !== 'ready').length ?? 0
  return (
    troubled > 0 && (
      <Badge tone="need" className="-mr-1">
        {troubled}
      </Badge>
    )
  )
}

function WorkCount(): ReactNode {
  const { data: work } = useWork()
  const total = work ? work.signals.length + work.toStart.length + work.interrupted.length + work.due.length : 0
  return (
    total > 0 && (
      <Badge tone={work?.signals.length ? 'need' : 'idle'} className="-mr-1">
        {total}
      </Badge>
    )
  )
}
