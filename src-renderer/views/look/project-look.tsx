import { Palette } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { LookEditor } from './look-editor.tsx'

export function ProjectLook({ projectId }: { projectId: string }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button variant="ghost" icon={Palette} onClick={() => setOpen(true)}>
        Look
      </Button>
      {isOpen && <LookDialog projectId={projectId} onClose={() => setOpen(false)} />}
    </>
  )
}

export function LookDialog({ projectId, onClose }: { projectId: string; onClose: () => void }): ReactNode {
  return (
    <Dialog
      title="This project's look"
      description="What you leave open follows your look in Settings."
      onClose={onClose}
    >
      <LookEditor projectId={projectId} />
    </Dialog>
  )
}
