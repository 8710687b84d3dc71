import type { ReactNode } from 'react'
import { useSettings } from '../../app/data.ts'
import { navigate, useNavigation } from '../../app/navigation.ts'
import { Column, Page } from '../../ui/page.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { LookEditor } from '../look/look-editor.tsx'
import { Notes } from '../memory/notes.tsx'
import { Playbooks } from '../memory/playbooks.tsx'
import { ToolSettings } from '../tool-settings/tool-settings.tsx'
import { Connections } from './connections.tsx'
import { DefaultModel } from './default-model.tsx'
import { General } from './general.tsx'
import { Languages } from './languages.tsx'
import { OtherModels } from './other-models.tsx'
import { Skills } from './skills.tsx'

const PARTS = [
  { value: 'models', label: 'Models' },
  { value: 'tools', label: 'Tools' },
  { value: 'memory', label: 'Memory' },
  { value: 'look', label: 'Look' },
  { value: 'general', label: 'General' },
] as const

export function SettingsView(): ReactNode {
  const at = useNavigation(({ route }) => route.at)
  const part = PARTS.find(({ value }) => value === at)?.value ?? 'models'
  const tabs = (
    <Tabs
      label="Parts of Settings"
      tabs={PARTS}
      value={part}
      onChange={(next) => navigate({ view: 'settings', at: next })}
    />
  )
  return (
    <Page title="Settings" tabs={tabs}>
      <Loaded query={useSettings()}>
        {(settings) => (
          <Column key={part}>
            {part === 'models' && (
              <>
                <DefaultModel model={settings.model} />
                {settings.model && <OtherModels settings={settings} />}
                <Connections hasDefault={settings.model !== null} />
              </>
            )}
            {part === 'tools' && (
              <>
                <Skills disabled={settings.disabledSkills} />
                <ToolSettings />
                <Languages />
              </>
            )}
            {part === 'memory' && (
              <>
                <Notes />
                <Playbooks />
              </>
            )}
            {part === 'look' && <LookEditor />}
            {part === 'general' && <General settings={settings} />}
          </Column>
        )}
      </Loaded>
    </Page>
  )
}
