import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Look, LOOK_LABELS, type LookChange, type LookFile, PAPERS } from '../../../src-main/contract/look.ts'
import { call } from '../../app/client.ts'
import { pickPaths } from '../../app/files.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { Labelled, Rows, Section } from '../../ui/page.tsx'
import { Select } from '../../ui/select.tsx'
import { ErrorNotice, Loaded, Loading } from '../../ui/states.tsx'

const FILES: [LookFile, string][] = [
  ['logo', 'A PNG, JPEG or SVG, for each page and slide.'],
  ['wordTemplate', 'Your own .docx, for its styles, header and footer.'],
  ['slidesTemplate', 'Your own .pptx, for its design and layouts.'],
]

/** The user's own look, or with `projectId` what a project has in its place. */
export function LookEditor({ projectId }: { projectId?: string }): ReactNode {
  const look = useQuery('look.get', { projectId }, ['settings'])
  const update = (change: LookChange): void => attempt(() => call('look.update', { projectId, ...change }))
  return (
    <>
      <div className="flex h-56 shrink-0 items-center justify-center gap-4 rounded-lg border bg-sunken p-4">
        <Sample projectId={projectId} format="docx" />
        <Sample projectId={projectId} format="pptx" />
      </div>
      <Loaded query={look}>
        {(look) => <Choices look={look} usual={projectId ? 'As in Settings' : 'Default'} update={update} />}
      </Loaded>
    </>
  )
}

function Sample({ projectId, format }: { projectId?: string; format: 'docx' | 'pptx' }): ReactNode {
  const { data, error } = useQuery('look.preview', { projectId, format }, ['settings'])
  const alt = format === 'docx' ? 'A sample page' : 'A sample slide'
  if (error) return <ErrorNotice error={error} />
  if (data === undefined) return <Loading />
  return data && <img src={data} alt={alt} className="max-h-full max-w-2/3 min-w-0 rounded-sm border" />
}

function Choices({
  look,
  usual,
  update,
}: {
  look: Look
  usual: string
  update: (change: LookChange) => void
}): ReactNode {
  const papers = [
    { value: 'usual', label: usual } as const,
    ...PAPERS.map((value) => ({ value, label: value.replace(/^./, (first) => first.toUpperCase()) })),
  ]
  const typed = (key: 'accent' | 'secondary' | 'font' | 'headingFont'): ReactNode => (
    <TypedChoice value={look[key]} placeholder={usual} onChange={(value) => update({ [key]: value })} />
  )
  const pick = (key: LookFile): void =>
    attempt(async () => {
      const [path] = await pickPaths('files')
      if (path) update({ [key]: path })
    })
  return (
    <>
      <Section title="Colours and type" hint="For Word, PDF and PowerPoint files that are written from now on.">
        <Rows>
          {(['accent', 'secondary'] as const).map((key) => (
            <Field
              inline
              key={key}
              label={LOOK_LABELS[key]}
              hint={key === 'accent' ? 'Headings, tables and charts. Written like #1f4e79.' : 'Charts and highlights.'}
            >
              <div className="flex items-center gap-2">
                {look[key] && <span className="size-5 rounded-full border" style={{ background: look[key] }} />}
                {typed(key)}
              </div>
            </Field>
          ))}
          <Field inline label={LOOK_LABELS.font} hint="One that is installed, such as Georgia.">
            {typed('font')}
          </Field>
          <Field inline label={LOOK_LABELS.headingFont}>
            {typed('headingFont')}
          </Field>
          <Field inline label={LOOK_LABELS.paper} hint="By default, that of your region.">
            <Select
              className="w-40"
              options={papers}
              value={look.paper ?? 'usual'}
              onChange={(paper) => update({ paper: paper === 'usual' ? null : paper })}
            />
          </Field>
        </Rows>
      </Section>
      <Section title="Logo and templates" hint="A template's own colours and fonts come first.">
        <Rows>
          {FILES.map(([key, hint]) => (
            <div key={key} className="flex items-center justify-between gap-6">
              <Labelled label={LOOK_LABELS[key]} hint={hint} />
              <div className="flex shrink-0 items-center gap-1">
                {look[key] && (
                  <IconButton
                    icon={X}
                    size="sm"
                    label={`Remove ${look[key]}`}
                    onClick={() => update({ [key]: null })}
                  />
                )}
                <Button
                  className="w-40"
                  aria-label={`${LOOK_LABELS[key]}: ${look[key] ?? 'Choose'}`}
                  onClick={() => pick(key)}
                >
                  <span className="truncate">{look[key] ?? 'Choose…'}</span>
                </Button>
              </div>
            </div>
          ))}
        </Rows>
      </Section>
    </>
  )
}

/** Saves on Enter or on leaving. An emptied field goes back to the default. */
function TypedChoice({
  value = '',
  placeholder,
  onChange,
}: {
  value?: string
  placeholder: string
  onChange: (value: string | null) => void
}): ReactNode {
  const [typed, setTyped] = useState<string>()
  function commit(): void {
    if (typed !== undefined) onChange(typed.trim() || null)
    setTyped(undefined)
  }
  return (
    <Input
      className="w-40 shrink-0"
      value={typed ?? value}
      placeholder={placeholder}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  )
}
