import { FolderInput, Search, Sparkles, Upload } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { matchesSearch, type SavedPreset } from '../../../src-main/contract/presets.ts'
import { useCommand } from '../../app/commands.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { SearchInput } from '../../ui/field.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Page, Section } from '../../ui/page.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { DraftDialog } from './draft-dialog.tsx'
import { DraftRows } from './draft-rows.tsx'
import { PresetCard } from './preset-card.tsx'
import { TeamDropZone } from './team-drop-zone.tsx'
import { importItems } from './team-preset-menu.tsx'

export function PresetsView(): ReactNode {
  const presets = useQuery('presets.list', {}, ['presets'])
  const [search, setSearch] = useState('')
  const [drafting, setDrafting] = useState(false)
  useCommand({ id: 'draft-preset', label: 'Make a preset with AI', run: () => setDrafting(true) })

  const actions = (
    <>
      <SearchInput
        label="Search presets"
        className="w-52"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Menu trigger={<Button icon={Upload}>Import</Button>} items={importItems()} />
      <Button variant="primary" icon={Sparkles} onClick={() => setDrafting(true)}>
        Make with AI
      </Button>
    </>
  )
  return (
    <Page title="Presets" actions={actions}>
      <TeamDropZone takes="files" label="Drop to review the team" className="h-full">
        <Loaded query={presets}>
          {(all) => (
            <Library
              presets={all.filter(({ preset }) => matchesSearch(preset, search))}
              searching={search.trim() !== ''}
            />
          )}
        </Loaded>
      </TeamDropZone>
      {drafting && <DraftDialog onClose={() => setDrafting(false)} />}
    </Page>
  )
}

function Library({ presets, searching }: { presets: SavedPreset[]; searching: boolean }): ReactNode {
  if (presets.length === 0) {
    return (
      <Empty icon={Search} title="No preset matches">
        The search looks at names, descriptions and roles.
      </Empty>
    )
  }
  const own = presets.filter(({ builtIn }) => !builtIn)
  return (
    <div className="relative h-full overflow-y-auto">
      <div className="mx-auto flex max-w-260 flex-col gap-8 p-8">
        {!searching && (
          <div className="flex items-center gap-3 rounded-lg border border-dashed border-line-strong px-4 py-3">
            <FolderInput className="size-5 text-muted" />
            <div>
              <p className="font-medium">Have a team somewhere else? Drop its files or its folder here.</p>
              <p className="text-muted">
                CrewAI, Claude Code, GitHub Copilot, AutoGen Studio or a .team.json. Nothing in them is run.
              </p>
            </div>
          </div>
        )}
        <DraftRows />
        <Cards title="Yours" presets={own} />
        <Cards
          title="Built in"
          hint="Drag a card onto a project to add its agents, or onto New project to start one."
          presets={presets.filter(({ builtIn }) => builtIn)}
        />
      </div>
    </div>
  )
}

function Cards({ presets, ...heading }: { title: string; hint?: string; presets: SavedPreset[] }): ReactNode {
  if (presets.length === 0) return null
  return (
    <Section {...heading}>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(18rem,1fr))] gap-3">
        {presets.map((saved) => (
          <PresetCard key={saved.id} saved={saved} />
        ))}
      </ul>
    </Section>
  )
}
