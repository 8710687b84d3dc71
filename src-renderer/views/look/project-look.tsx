import { Palette } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useCommand } from '../../app/commands.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { LookEditor } from './look-editor.tsx'

export function ProjectLook({ projectId }: { projectId: string }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  useCommand({ id: 'look.project', label: "Change this project's look", run: () => setOpen(true) })
  return (
    <>
      <Button variant="ghost" icon={Palette} onClick={() => setOpen(true)}>
        Look
      </Button>
      {isOpen && (
        <Dialog
          title="This project's look"
          description="What you leave open follows your look in Settings."
          onClose={() => setOpen(false)}
        >
          <LookEditor projectId={projectId} />
        </Dialog>
      )}
    </>
  )
}
