import { CalendarClock, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import type { Routine } from '../../../src-main/contract/routines.ts'
import { call, isDesktop } from '../../app/client.ts'
import { useRoutines } from '../../app/data.ts'
import { navigate, useNavigation } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { Column, Page, Rows } from '../../ui/page.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { StartAtLogin } from '../settings/start-at-login.tsx'
import { RoutineCard } from './routine-card.tsx'
import { RoutineDialog } from './routine-dialog.tsx'

type Open = { dialog: 'edit'; routine?: Routine } | { dialog: 'remove'; routine: Routine }

/** The route's `at` is a project or a generator to make a routine of. */
export function RoutinesView(): ReactNode {
  const routines = useRoutines()
  const jobId = useNavigation(({ route }) => route.at)
  const [open, setOpen] = useState<Open>()
  function close(): void {
    setOpen(undefined)
    navigate({ view: 'routines' })
  }
  const add = (
    <Button icon={Plus} onClick={() => setOpen({ dialog: 'edit' })}>
      New routine
    </Button>
  )
  return (
    <Page title="Routines" actions={Boolean(routines.data?.length) && add}>
      {(jobId || open?.dialog === 'edit') && <RoutineDialog routine={open?.routine} jobId={jobId} onClose={close} />}
      {open?.dialog === 'remove' && (
        <FormDialog
          danger
          size="sm"
          title={`Remove the routine “${clip(open.routine.name, 60)}”?`}
          description="It starts no more runs. Its runs so far and their outputs stay."
          action="Remove"
          save={() => call('routines.remove', { id: open.routine.id })}
          onClose={close}
        />
      )}
      <Loaded query={routines}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={CalendarClock} title="No routines yet" action={add}>
              A routine runs a project or a generator on a schedule, or when files arrive in a folder.
            </Empty>
          ) : (
            <Column>
              <div className="flex flex-col gap-3">
                {all.map((routine) => (
                  <RoutineCard
                    key={routine.id}
                    routine={routine}
                    onEdit={() => setOpen({ dialog: 'edit', routine })}
                    onRemove={() => setOpen({ dialog: 'remove', routine })}
                  />
                ))}
              </div>
              {isDesktop && (
                <Rows>
                  <StartAtLogin />
                </Rows>
              )}
            </Column>
          )
        }
      </Loaded>
    </Page>
  )
}
