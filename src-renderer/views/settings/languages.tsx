import { type ReactNode, useState } from 'react'
import type { LanguageCode } from '../../../src-main/contract/languages.ts'
import { call } from '../../app/client.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { Rows, Section } from '../../ui/page.tsx'
import { Select } from '../../ui/select.tsx'
import { Loaded } from '../../ui/states.tsx'

export function Languages(): ReactNode {
  const query = useQuery('languages.list', {})
  const [isDownloading, setDownloading] = useState(false)
  function add(code: LanguageCode): void {
    setDownloading(true)
    attempt(() =>
      call('languages.add', { code })
        .then(query.reload)
        .finally(() => setDownloading(false)),
    )
  }
  const remove = (code: LanguageCode): void => attempt(() => call('languages.remove', { code }).then(query.reload))
  return (
    <Section title="Scans and photos" hint="Their text is recognised on this computer. English is built in.">
      <Loaded query={query}>
        {(languages) => (
          <Rows>
            {languages
              .filter(({ added }) => added)
              .map(({ code, name }) => (
                <Field key={code} inline label={name}>
                  <Button size="sm" aria-label={`Remove ${name}`} onClick={() => remove(code)}>
                    Remove
                  </Button>
                </Field>
              ))}
            <Field
              inline
              label="Add a language"
              hint="A download of a few megabytes. Each one slows recognition a little."
            >
              <Select
                className="w-44"
                value={null}
                placeholder={isDownloading ? 'Downloading…' : 'Choose'}
                disabled={isDownloading}
                options={languages.flatMap(({ code, name, added }) => (added ? [] : { value: code, label: name }))}
                onChange={add}
              />
            </Field>
          </Rows>
        )}
      </Loaded>
    </Section>
  )
}
